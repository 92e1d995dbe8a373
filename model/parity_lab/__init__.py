"""Parity Lab. The names in `__all__` are the public Python interface; every submodule is internal."""

from parity_lab.running.bulk import run_study
from parity_lab.study.files import StudyError, read_study
from parity_lab.version import MODEL_VERSION

__all__ = ["MODEL_VERSION", "StudyError", "read_study", "run_study"]
