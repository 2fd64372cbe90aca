"""Reads the parts of a user's YAML into pydantic models. An error names its line, and the likeliest correction.

docs/files.md is made from the models' descriptions.
"""

import datetime
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    PrivateAttr,
    ValidationError,
    ValidatorFunctionWrapHandler,
    model_validator,
)

from helm_flames.core import Text
from helm_flames.data.documents import Entries, Members, Scalar, Value, entries_in
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import check_format, well_formed

T = TypeVar("T")

_TRUE, _FALSE = ("true", "yes", "on"), ("false", "no", "off")
_SINGLE = "expected a single value here."
_MESSAGES = {
    "missing": "'{key}' is missing.",
    "string_too_short": "a value is missing.",
    "too_short": "the list is empty.",
    "float_parsing": "'{input}' is not a number. Write it like 0.6.",
    "int_parsing": "'{input}' is not a whole number.",
    "dict_type": "expected 'key: value' entries here, with a plain colon and a space after it.",
    **dict.fromkeys(["string_type", "float_type", "int_type", "is_instance_of"], _SINGLE),
}
"""By pydantic's name for the error. For any other, its own words serve."""


def key(meaning: str, default: Any = ..., **more: Any) -> Any:
    """A field, with its meaning in Markdown. Without a default it is required."""
    return Field(default, description=meaning, **more)


class Section(BaseModel):
    """In a key, case does not matter, and a hyphen or a space stands for an underscore."""

    model_config = ConfigDict(
        frozen=True, arbitrary_types_allowed=True, str_min_length=1, allow_inf_nan=False, defer_build=True
    )
    _written: Entries = PrivateAttr()

    @classmethod
    def key_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def entries_of(cls, value: Value) -> Entries:
        """A subclass may take a shorter form too."""
        return with_keys(value, cls.key_names())

    def error(self, cause: object, key: str = "") -> HelmFlamesError:
        """At the line of one of its keys, or else at its own."""
        return self.written(key).error(cause)

    def written(self, key: str = "") -> Value:
        return self._written.get(Scalar(key), self._written)

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Self:
        if isinstance(value, cls):
            return value
        entries = cls.entries_of(value)
        for part in entries.values():
            _require_values(part)
        try:
            section: Self = validate(entries)
        except ValidationError as error:
            raise _explained(error, entries) from None  # pydantic's own words quote the value, which may be a key.
        section._written = entries
        return section


def with_keys(value: Value, known: Collection[str]) -> Entries:
    found = Entries().at(value.path, value.node)
    for written, part in entries_in(value).items():
        name = Scalar(re.sub(r"[ -]", "_", written.lower()))
        if ":" in written:  # What follows may be a secret.
            raise written.error(f"put a space after the colon of '{written.partition(':')[0]}'.")
        if name not in known:
            raise written.error(unknown("key", written, known))
        if name in found:
            raise written.error(f"'{name}' appears twice.")
        found[name] = part
    return found


def with_one_key(name: str, value: Value) -> Entries:
    """What a value that stands alone is short for."""
    return Entries({Scalar(name): value}).at(value.path, value.node)


def _require_values(value: Value) -> None:
    for each in value if isinstance(value, Members) else [value]:
        if isinstance(each, Scalar) and (each.is_null or not each):
            raise each.error("a value is missing.")


def _explained(error: ValidationError, entries: Entries) -> HelmFlamesError:
    first = error.errors()[0]
    value: Any = entries
    for step in first["loc"]:
        if (isinstance(value, Entries) and step in value) or (isinstance(value, Members) and isinstance(step, int)):
            value = value[step]  # type: ignore[index]
    name = first["loc"][0] if first["loc"] else ""
    if first["type"] == "value_error":
        cause = str(first["ctx"]["error"])
    elif first["type"] in _MESSAGES:
        cause = _MESSAGES[first["type"]].format(key=name, input=value)
    else:
        cause = f"'{name}' {first['msg'].removeprefix('Input ')}."
    located: HelmFlamesError = value.error(cause)
    return located


def read_as(read: Callable[[str], Any]) -> PlainValidator:
    """For a single value, by a function that raises `ValueError` or `HelmFlamesError`."""

    def validate(value: object) -> Any:
        if not isinstance(value, str):
            raise ValueError(_SINGLE)
        if isinstance(value, Scalar):
            _require_values(value)
        try:
            return read(str(value))
        except HelmFlamesError as error:
            raise ValueError(error) from None

    return PlainValidator(validate)


def one_of(what: str, choices: Mapping[str, Any] | Iterable[str]) -> PlainValidator:
    """In any case. A mapping gives what each choice stands for."""
    meanings = choices if isinstance(choices, Mapping) else {str(choice): choice for choice in choices}

    def choose(text: str) -> Any:
        if text.lower() not in meanings:
            raise ValueError(unknown(what, text, meanings))
        return meanings[text.lower()]

    return read_as(choose)


def format_up_to(newest: int) -> AfterValidator:
    def check(version: int) -> int:
        try:
            check_format(version, newest, "the file")
        except HelmFlamesError as error:
            raise ValueError(error) from None
        return version

    return AfterValidator(check)


def share_in(written: str) -> float:
    text = unicodedata.normalize("NFKC", written)
    with suppress(ValueError):
        number = round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)
        if 0 <= number <= 1:
            return number
    raise ValueError(f"'{text}' is not a share. Write it from 0 to 1, as 0.9, or with a sign, as 90%.")


def count_in(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise ValueError(f"'{text}' is not a whole number.")
    return int(text)


def _date_in(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"'{text}' is not a date. Write it as 2026-08-02.") from None


def _half_width(value: object) -> object:
    return unicodedata.normalize("NFKC", value) if isinstance(value, str) else value


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


class _InTwoLanguages(Section):
    en: str = ""
    zh: str = ""


def _words_in(value: Value) -> Text:
    if isinstance(value, Scalar):
        _require_values(value)
        return Text(str(value), str(value))
    given = _InTwoLanguages.model_validate(value)
    if not given.en and not given.zh:
        raise ValueError("a text is missing.")
    return Text(given.en or given.zh, given.zh or given.en)


def as_json(value: Value) -> Any:
    """Whatever it holds, to be sent on. What is in quotes is text, as is all that JSON has no type for."""
    if isinstance(value, Entries):
        return {str(name): as_json(part) for name, part in value.items()}
    if isinstance(value, Members):
        return [as_json(part) for part in value]
    assert isinstance(value, Scalar)
    text = well_formed(value.node.value)
    if not value.is_unquoted:
        return text
    if value.is_null:
        return None
    if text.lower() in (*_TRUE, *_FALSE):
        return text.lower() in _TRUE
    if re.fullmatch(r"[-+]?(?:0|[1-9][0-9]{0,17})", text):
        return int(text)
    if re.fullmatch(r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9](?=[eE]))(?:[eE][-+]?[0-9]{1,2})?", text):
        return float(text)
    return text


Share = Annotated[float, read_as(share_in)]
Count = Annotated[int, read_as(count_in)]
Number = Annotated[float, BeforeValidator(_half_width)]
Flag = Annotated[bool, one_of("value", dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False))]
Date = Annotated[datetime.date, read_as(_date_in)]
Bilingual = Annotated[Text, PlainValidator(_words_in)]
"""One text for both languages, or `{en: ..., zh: ...}`."""
ListOf = Annotated[list[T], BeforeValidator(_as_list)]
"""A single value counts as a list of one."""
Several = Annotated[list[T], Field(min_length=1), BeforeValidator(_as_list)]
"""The same, but never empty."""
FORMAT_MEANING = "The version of the file's format."
