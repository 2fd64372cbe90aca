"""The pages' words in English and Chinese, from words/*.yaml."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from helm_flames.core import LANGUAGES
from helm_flames.taxonomy import FAST_YAML


@cache
def phrases() -> dict[str, list[str]]:
    files = sorted((Path(__file__).parent / "words").glob("*.yaml"))
    return {key: pair for file in files for key, pair in yaml.load(file.read_bytes(), FAST_YAML).items()}


@dataclass(frozen=True)
class Words:
    language: str

    def __call__(self, key: str, **values: object) -> str:
        return self.unfilled(key).format(**values)

    def unfilled(self, key: str) -> str:
        """For a script, which puts the values in itself."""
        return phrases()[key][LANGUAGES.index(self.language)]
