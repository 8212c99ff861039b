"""The parts of a workflow, as the QANTA organisers' tools write them."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    StringConstraints,
    field_validator,
    model_validator,
)

from podium.files import quote

SCALARS = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
"""Each type that a field or a list's items may have, with its name in JSON Schema."""
LISTS = {f"list[{name}]": name for name in SCALARS}
PICTURES = "pictures"
"""The type of a picture variable."""

_MOST_FIELDS = 100
# So alike that a key is a slip of the hand, and not another tool's own.
_MISSPELT = 0.9


class Func(NamedTuple):
    apply: Callable[[Any], object]
    takes: tuple[str, ...]
    gives: str


FUNCS = {
    "upper": Func(str.upper, ("str",), "str"),
    "lower": Func(str.lower, ("str",), "str"),
    "len": Func(len, ("str", PICTURES, *LISTS), "int"),
    "split": Func(str.split, ("str",), "list[str]"),
}

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Part(BaseModel):
    """Unknown keys are ignored, and a key that is null or blank is as good as absent."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)
    refuses_misspellings: ClassVar[bool] = True
    """To ignore `confidence_treshold` would quietly play the default in its place."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            raise ValueError(f"should be a mapping of keys to values, not {quote(given)}")
        kept = {key: value for key, value in given.items() if value not in (None, "")}
        absent = cls.model_fields.keys() - given.keys() if cls.refuses_misspellings else ()
        for key in (key for key in kept if key not in cls.model_fields):
            if meant := get_close_matches(str(key).lower(), absent, cutoff=_MISSPELT):
                raise ValueError(f"{quote(key)} is not a key; did you mean `{meant[0]}`?")
        return kept


class _Field(Part):
    name: Name
    func: Name | None = None

    @field_validator("func")
    @classmethod
    def _is_known(cls, func: str) -> str:
        if func not in FUNCS:
            raise ValueError(f"should be one of {', '.join(FUNCS)}, not {quote(func)}")
        return func

    def transformed(self, value: object) -> object:
        return FUNCS[self.func].apply(value) if self.func else value


class InputField(_Field):
    """`variable` is one of the task's inputs, or `STEP.field`."""

    variable: Name


class OutputField(_Field):
    description: str = ""
    type: str = "str"

    @field_validator("type")
    @classmethod
    def _is_supported(cls, given: str) -> str:
        if (name := "".join(given.lower().split())) not in SCALARS | LISTS:
            known = f"{', '.join(SCALARS)} or a list of one, such as list[str]"
            raise ValueError(f"should be {known}, not {quote(given)}")
        return name

    @property
    def json_schema(self) -> dict[str, object]:
        described = {"description": self.description} if self.description else {}
        if self.type in SCALARS:
            return {"type": SCALARS[self.type], **described}
        return {"type": "array", "items": {"type": SCALARS[LISTS[self.type]]}, **described}


class Step(Part):
    """One chat call."""

    id: Name
    provider: Name | None = None
    model: Name
    call_type: Literal["llm"] = "llm"
    temperature: FiniteFloat | None = Field(None, ge=0)
    system_prompt: str = ""
    input_fields: tuple[InputField, ...] = Field((), max_length=_MOST_FIELDS)
    output_fields: tuple[OutputField, ...] = Field(max_length=_MOST_FIELDS)

    @field_validator("input_fields", "output_fields", mode="before")
    @classmethod
    def _without_blank_rows(cls, rows: object) -> object:
        """The organisers' editor saves a row that was added and never filled in."""
        if not isinstance(rows, list):
            raise ValueError(f"should be a list, not {quote(rows)}")
        named = [
            {**row, "name": row.get("name") or row.get("variable")} if type(row) is dict else row
            for row in rows
        ]
        return [row for row in named if type(row) is not dict or row["name"]]

    @field_validator("output_fields")
    @classmethod
    def _are_distinct(cls, fields: tuple[OutputField, ...]) -> tuple[OutputField, ...]:
        """Of two fields with one name, the organisers keep the second."""
        if not fields:
            raise ValueError("needs at least one field with a `name`")
        return tuple({field.name: field for field in fields}.values())

    @property
    def model_name(self) -> str:
        return f"{self.provider}/{self.model}" if self.provider else self.model

    def variable(self, field: OutputField) -> str:
        return f"{self.id}.{field.name}"


class Outputs(Part):
    """The variable that gives each part of the entry's reply. Any other name may be there too."""

    refuses_misspellings = False

    answer: Name
    confidence: Name | None = None
    explanation: Name | None = None


class Buzzer(Part):
    """When a tossup workflow commits."""

    confidence_threshold: float = Field(0.5, ge=0, le=1)
    prob_threshold: FiniteFloat | None = None
    method: Literal["AND", "OR"] = "AND"

    @field_validator("method", mode="before")
    @classmethod
    def _in_any_case(cls, method: object) -> object:
        return method.strip().upper() if isinstance(method, str) else method

    def commits(self, confidence: float, probability: float) -> bool:
        met = [confidence >= self.confidence_threshold]
        if self.prob_threshold is not None:
            met.append(probability >= self.prob_threshold)
        return all(met) if self.method == "AND" else any(met)
