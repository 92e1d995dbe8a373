"""How a parameter is declared. Validation, widgets, error messages and the manual all read this."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from numbers import Real
from typing import Annotated, Any, Literal, Self

from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WrapValidator, model_validator
from pydantic_core import PydanticCustomError

from parity_lab.study.words import GENDERS, Groups, shown

Array = NDArray[Any]
Record = dict[str, Any]
"""Fields by name, as JSON has them or a function takes them."""
ParamKind = Literal["whole", "number", "share", "switch", "choice", "tenths", "levels"]
Grounding = Literal["measured", "estimated", "assumed", "your choice"]

NAME_LENGTH = 80
PAPER = "Momennejad, Sinclair & Cikara (2019)"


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
    source: str = "Parity Lab"
    evidence: Grounding = "your choice"

    def checked(self, value: Any, validate: Callable[[Any], Any]) -> Any:
        """Return the value as its field's validator takes it. A refusal carries this parameter, to be worded by."""
        is_for_both = self.pair and self.kind != "whole" and isinstance(value, Real)
        try:
            valid = validate((value, value) if is_for_both else _whole(value))
            if not self.pair or all(self.low <= one <= self.high for one in valid or ()):
                return valid
        except ValueError:
            pass
        raise PydanticCustomError("param", "not allowed", {"param": self})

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

    @property
    def scale(self) -> int:
        """What a page multiplies its values by."""
        return 100 if self.kind == "share" else 1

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
    by_kind: dict[str, Record] = {
        "switch": {"strict": True},
        "choice": {"strict": True, "pattern": f"^({'|'.join(param.choices)})$"},
        "tenths": {"min_length": 10, "max_length": 10},
        "levels": {},
        "pair": {"validate_default": True},
    }
    number = {"strict": True, "ge": param.low, "le": param.high}
    info = Field(param.default, **by_kind.get("pair" if param.pair else param.kind, number))
    info.metadata += [WrapValidator(param.checked), param]
    return info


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

    @model_validator(mode="before")
    @classmethod
    def _has_known_fields(cls, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - cls.model_fields):
            raise ValueError(f"unknown field {shown(min(map(str, unknown)))}. Allowed: {', '.join(cls.model_fields)}")
        return data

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
