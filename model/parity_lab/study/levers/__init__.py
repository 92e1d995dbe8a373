"""The levers, which a study file calls interventions. Every module here is imported, so that its levers are known."""

import importlib
import pkgutil
from functools import lru_cache, reduce
from operator import or_
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, SerializeAsAny, TypeAdapter

from parity_lab.study.levers.base import LEVERS, Lever

__all__ = ["LEVERS", "MAX_LEVERS", "AnyLever", "LeverType", "Levers"]
MAX_LEVERS = 12

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


@lru_cache(maxsize=1)
def _one_of(kinds: tuple[type[Lever], ...]) -> TypeAdapter[Lever]:
    union: Any = Annotated[reduce(or_, kinds), Field(discriminator="type")]
    return TypeAdapter(union)


def _as_lever(given: Any) -> Lever:
    return given if isinstance(given, Lever) else _one_of(tuple(LEVERS.values())).validate_python(given)


def _known(name: str) -> str:
    if name not in LEVERS:
        raise ValueError(f"must be one of {', '.join(LEVERS)}")
    return name


AnyLever = Annotated[SerializeAsAny[Lever], BeforeValidator(_as_lever)]
"""A lever of any class that is defined by the time that a study is read."""
Levers = Annotated[tuple[AnyLever, ...], Field(max_length=MAX_LEVERS)]
LeverType = Annotated[str, AfterValidator(_known)]
