"""The levers, which a study file calls interventions. Every module here is imported, so that its levers are known."""

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, SerializeAsAny

from parity_lab.study.levers.base import LEVERS, Lever
from parity_lab.study.words import shown

__all__ = ["LEVERS", "MAX_LEVERS", "AnyLever", "LeverType", "Levers"]
MAX_LEVERS = 12

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def _known(name: Any) -> str:
    if name not in list(LEVERS):
        raise ValueError(f"the type is {shown(name)}. Allowed: {', '.join(LEVERS)}")
    return str(name)


def _as_lever(given: Any) -> Any:
    return LEVERS[_known(given.get("type"))].model_validate(given) if isinstance(given, Mapping) else given


AnyLever = Annotated[SerializeAsAny[Lever], BeforeValidator(_as_lever)]
"""A lever of any class that is defined by the time that a study is read."""
Levers = Annotated[tuple[AnyLever, ...], Field(max_length=MAX_LEVERS)]
LeverType = Annotated[str, AfterValidator(_known)]
