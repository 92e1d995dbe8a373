"""The app, with a file in its working folder that says how much the model has done."""

import json
import sys
import threading
import time
from pathlib import Path
from typing import Any

from benchmarks.harness import Server

_START = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r}); import {__name__} as m; m.main()"
LAUNCHER = (sys.executable, "-c", _START)


def main() -> None:
    from parity_lab import cli

    def publish() -> None:
        while True:
            if (server := sys.modules.get("ui.server")) and hasattr(server, "WARM"):
                state = {"warm": server.WARM.is_set(), "computed": server.CACHE.computed}
                Path("next.json").write_text(json.dumps(state))
                Path("next.json").replace("state.json")
            time.sleep(0.1)

    threading.Thread(target=publish, daemon=True).start()
    cli.main()


def state(server: Server) -> Any:
    """Wait until the server is warm, and return its counters."""
    for _ in range(2000):
        time.sleep(0.25)
        if (found := json.loads(server.log.with_name("state.json").read_text()))["warm"]:
            return found
    raise TimeoutError("The server did not finish warming up.")
