"""The levers, which a study file calls interventions. A lever class in any module here is registered on import."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from parity_lab.study.levers.base import Lever

MAX_LEVERS = 12


def _kinds(parent: Any) -> Iterator[type[Lever]]:
    for kind in parent.__subclasses__():
        if not kind.model_fields["type"].is_required():
            yield kind
        yield from _kinds(kind)


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

LEVERS: dict[str, type[Lever]] = {
    kind.model_fields["type"].default: kind for kind in sorted(_kinds(Lever), key=lambda kind: kind.rank)
}
"""By their `type` in a study file, in the order in which pages list them."""

if TYPE_CHECKING:
    AnyLever = Lever
else:
    AnyLever = Annotated[reduce(or_, LEVERS.values()), Field(discriminator="type")]
