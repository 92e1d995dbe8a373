"""How a parameter is declared. Validation, widgets, error messages and the manual all read this."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter
from pydantic_core import PydanticCustomError

from parity_lab.study.groups import GENDERS, Groups

ParamKind = Literal["whole", "number", "share", "switch", "choice", "tenths", "levels"]
Grounding = Literal["measured", "estimated", "assumed", "your choice"]

NAME_LENGTH = 80
PAPER = "Momennejad, Sinclair & Cikara (2019)"
OURS = "Parity Lab"


@dataclass(frozen=True, eq=False)
class Param:
    kind: ParamKind
    label: str
    help: str
    """One or two sentences of help. Like the label, it may name the groups as {first} and {second}."""
    default: Any = ...
    low: float = 0
    high: float = 1
    step: float = 0.01
    unit: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    plausible: tuple[Any, ...] = ()
    """The values that sensitivity analysis tries."""
    unset: str = ""
    """What null means, where it is allowed."""
    pair: bool = False
    """Whether each group has its own value. Except for counts, one number may stand for both."""
    section: str = ""
    source: str = OURS
    evidence: Grounding = "your choice"

    @property
    def is_number(self) -> bool:
        return self.kind in ("whole", "number", "share")

    @property
    def allowed(self) -> str:
        """Return the values that a study file may hold, in words, for error messages and the manual."""
        span = f"from {self.low:,.10g} to {self.high:,.10g}"
        words = {
            "whole": f"a whole number {span}",
            "switch": "true or false",
            "choice": "one of " + ", ".join(self.choices),
            "tenths": f"a list of ten numbers {span}",
            "levels": '"all", or a list of level names',
        }.get(self.kind, f"a number {span}")
        if self.pair:
            words = f"a pair, each {words}" if self.kind == "whole" else f"{words}, or a pair of them"
        return f"{words}, or null for {self.unset}" if self.unset else words

    def show(self, value: Any) -> str:
        """Return a value of this parameter formatted for a reader."""
        if value is ...:
            return "required"
        if value is None:
            return self.unset
        if self.pair and isinstance(value, tuple):
            return " / ".join(map(self.show, value if self.kind == "whole" else dict.fromkeys(value)))
        match self.kind:
            case "share":
                return f"{round(value * 100, 2):g}%"
            case "switch":
                return "yes" if value else "no"
            case "choice":
                return self.choices[value]
            case "tenths":
                return ", ".join(f"{tenth:g}" for tenth in value)
            case "levels":
                return value if isinstance(value, str) else ", ".join(value)
        return f"{value:,.10g}"


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


WHOLE = BeforeValidator(_whole)
"""Lets a strict whole number be written as 3.0, as spreadsheets and data frames write it."""
CalendarYear = Annotated[int, Field(strict=True, ge=1800, le=2200), WHOLE]


def declare(param: Param) -> Any:
    """Return a Pydantic field that validates `param`'s range and keeps `param` in its metadata."""
    by_kind: dict[str, dict[str, Any]] = {
        "switch": {"strict": True},
        "choice": {"strict": True, "pattern": f"^({'|'.join(param.choices)})$"},
        "tenths": {"min_length": 10, "max_length": 10},
        "levels": {},
    }
    rules = by_kind.get(param.kind, {"strict": True, "ge": param.low, "le": param.high})
    if param.pair:
        info = Field(param.default, validate_default=True)
        info.metadata.append(_pair_validator(param, rules))
    else:
        info = Field(param.default, **rules)
        info.metadata += [WHOLE] if param.kind == "whole" else []
    info.metadata.append(param)
    return info


def _pair_validator(param: Param, rules: dict[str, Any]) -> BeforeValidator:
    number: Any = int if param.kind == "whole" else float
    each: TypeAdapter[Any] = TypeAdapter(Annotated[number, Field(**rules)])

    def validate(value: Any) -> Any:
        if value is None and param.unset:
            return None
        values = value if isinstance(value, list | tuple) else [value] if number is int else [value, value]
        try:
            first, second = map(each.validate_python, map(_whole, values))
        except ValueError:
            raise PydanticCustomError("pair", "not a valid pair") from None
        return first, second

    return BeforeValidator(validate)


def plain_name(text: str) -> str:
    """Return a name without surrounding spaces. Raise ValueError if it is empty, too long or not one line of text."""
    text = text.strip()
    if not 0 < len(text) <= NAME_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise ValueError(f"must be one line of text, 1 to {NAME_LENGTH} characters long")
    return text


Name = Annotated[str, Field(strict=True), AfterValidator(plain_name)]
Tenths = tuple[Annotated[float, Field(ge=0, le=1, strict=True)], ...]


class Declared(BaseModel):
    """A frozen, hashable record that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def params(cls, groups: Groups = GENDERS) -> Mapping[str, Param]:
        """Return the record's declared parameters, with the groups' names filled into their texts."""
        return _params(cls, groups)

    def replace(self, **changes: Any) -> Self:
        """Return a validated copy with some fields changed."""
        return self.model_validate({**dict(self), **changes})


@lru_cache(maxsize=64)
def _params(record: type[Declared], groups: Groups) -> Mapping[str, Param]:
    return {
        name: replace(item, label=groups.fill(item.label), help=groups.fill(item.help))
        for name, info in record.model_fields.items()
        for item in info.metadata
        if isinstance(item, Param)
    }


def repeated(names: list[str]) -> str | None:
    """Return the first name that occurs twice, or None."""
    return next((name for i, name in enumerate(names) if name in names[:i]), None)
