"""All that the product says in both English and Chinese, from the files beside this one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from helm_flames.core import LANGUAGES, Text
from helm_flames.errors import HelmFlamesError, likeliest, unknown
from helm_flames.files import FAST_YAML


@cache
def phrases() -> dict[str, list[str]]:
    files = sorted(Path(__file__).parent.glob("*.yaml"))
    return {key: pair for file in files for key, pair in yaml.load(file.read_bytes(), FAST_YAML).items()}


def phrase(key: str, **values: object) -> Text:
    """In both languages. A value may be a `Text` itself."""
    return Text(*(Words(language)(key, **values) for language in LANGUAGES))


def joined(parts: Sequence[Text], separator: str = "comma") -> Text:
    """`separator` is a phrase's key."""
    return Text(*(Words(language)(separator).join(part[language] for part in parts) for language in LANGUAGES))


@dataclass(frozen=True)
class Words:
    """The phrases of one language."""

    language: str

    def __call__(self, key: str, **values: object) -> str:
        own = {name: value[self.language] if isinstance(value, Text) else value for name, value in values.items()}
        return self.unfilled(key).format(**own)

    def unfilled(self, key: str) -> str:
        """For a script, which puts the values in itself."""
        return phrases()[key][LANGUAGES.index(self.language)]


class WordedError(HelmFlamesError):
    """One that a page may have to show, in either language."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.en)
        self.text = text


def unknown_name(what: Text, value: object, choices: Iterable[str]) -> Text:
    """As `errors.unknown`, in both languages."""
    names = list(choices)
    close = likeliest(value, names)
    chinese = phrase("unknown_name_or" if close else "unknown_name", what=what, value=value, close=close).zh
    return Text(unknown(what.en, value, names), chinese)
