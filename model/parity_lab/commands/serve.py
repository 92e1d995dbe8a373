"""`parity-lab`: open the app. Every command loads this module, so it imports nothing heavy at its top."""

import argparse
import runpy
import sys
from pathlib import Path

from parity_lab.commands.console import positive


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=positive, help="the app's port (default: 8501, or the next free one)")
    parser.add_argument("--address", help="the address that the app listens on (default: 127.0.0.1)")
    parser.add_argument("--base-path", metavar="PATH", help="serve under a sub-path, such as equality-plan")
    parser.add_argument("--headless", action="store_true", help="do not open a browser")


def run(options: argparse.Namespace) -> None:
    # Streamlit's own command line is what picks up the theme beside the script.
    package = Path(__file__).parents[1]
    site = package / "_site" if (package / "_site").is_dir() else package.parents[1]
    flags = {"port": options.port, "address": options.address, "baseUrlPath": options.base_path}
    given = [f"--server.{name}={value}" for name, value in flags.items() if value]
    sys.argv = ["streamlit", "run", str(site / "streamlit_app.py"), f"--server.headless={options.headless}", *given]
    runpy.run_module("streamlit", run_name="__main__")
