"""Parity Lab: simulate how policies change the balance of two groups in an organisation.

Get a study with `read_study` or `fit`. Run it with `run_study`, `sweep` or `chart_study`, question it with `diagnose`
or `plan`, and save it with `write_study` or its results with `write_results`. Each has its own help. The names in
`__all__` are the public interface, with those in `parity_lab.levers` for a lever of your own. All else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from parity_lab.version import MODEL_VERSION

if TYPE_CHECKING:
    from parity_lab.commands.fit import fit
    from parity_lab.documents.outputs import chart_study, diagnose, plan, write_results
    from parity_lab.loading.files import read_study, write_study
    from parity_lab.running.table import run_study, sweep
    from parity_lab.study.errors import StudyError

__all__ = [
    "MODEL_VERSION",
    "StudyError",
    "chart_study",
    "diagnose",
    "fit",
    "plan",
    "read_study",
    "run_study",
    "sweep",
    "write_results",
    "write_study",
]

# Loaded on first use, so that a command or a worker pays only for the libraries that it needs.
_HOMES = {
    "StudyError": "study.errors",
    "chart_study": "documents.outputs",
    "diagnose": "documents.outputs",
    "fit": "commands.fit",
    "plan": "documents.outputs",
    "read_study": "loading.files",
    "run_study": "running.table",
    "sweep": "running.table",
    "write_results": "documents.outputs",
    "write_study": "loading.files",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
