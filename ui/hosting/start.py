"""Printing the site's address and opening the browser when the server starts, in place of Streamlit's banner."""

import threading
import webbrowser

import streamlit as st

from ui.hosting.address import base_path

_ALL_INTERFACES = (None, "", "0.0.0.0", "::")


def announce() -> None:
    """Print the address and, unless the server is headless, open it in a browser."""
    address = _local_address()
    print(f"Parity Lab is at {address} (Ctrl-C stops it)", flush=True)
    if not st.get_option("server.headless"):
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _local_address() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = st.get_option("server.address")
    if host in _ALL_INTERFACES:
        host = "localhost"
    elif ":" in host:
        host = f"[{host}]"
    return f"{scheme}://{host}:{st.get_option('browser.serverPort')}{base_path()}"
