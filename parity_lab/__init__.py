"""Parity Lab. The names in `__all__` are the public Python interface; every submodule is internal."""

from .model import MODEL_VERSION
from .model.bulk import run_study
from .model.study_file import StudyError, read_study

__all__ = ["MODEL_VERSION", "StudyError", "read_study", "run_study"]
