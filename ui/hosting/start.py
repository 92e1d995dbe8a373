"""What a process says and does as it starts, in place of Streamlit's banner."""

import threading
import webbrowser

import streamlit as st
from streamlit import net_util
from streamlit.web.server.server_util import get_display_address, get_url


def forbid_lookups() -> None:
    """Given a foreign Origin, Streamlit would ask an outside host whether that is this machine's public address."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def announce() -> None:
    host = get_display_address(st.get_option("server.address") or "localhost")
    address = get_url(f"[{host}]" if ":" in host else host) + "/"
    print(f"Parity Lab is at {address} (Ctrl-C stops it)", flush=True)
    if not st.get_option("server.headless"):
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
