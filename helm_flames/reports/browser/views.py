"""What a page of the browser shows. All of it stands in the page's address."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any
from urllib.parse import urlencode

from helm_flames.core import LANGUAGES
from helm_flames.decisions.failures.answers import OUTCOMES, Shift
from helm_flames.words import WordedError, phrase, unknown_name

FAILURES = "failures"
"""In place of a score: any that is short of the best."""
OVERRULED = "overruled"
SPLIT = "split"
"""Of a verdict on which a panel's members differ."""

DISPUTED = "disputed"
OPEN = "open"
"""Of a dispute without a ruling."""
VERDICTS = (OVERRULED, SPLIT, DISPUTED, OPEN)
_CHOICES = {"outcome": OUTCOMES, "change": tuple(Shift), "verdict": VERDICTS, "lang": LANGUAGES}


@dataclass(frozen=True)
class View:
    """An empty text means no filter."""

    token: str
    lang: str = "en"
    run: str = ""
    """A run's name."""
    under: str = ""
    """A category, a stat or a clause."""
    q: str = ""
    score: str = ""
    outcome: str = ""
    change: str = ""
    verdict: str = ""
    page: str = ""
    item: str = ""
    """The id of the item that is open."""
    of: str = ""
    """The name of that item's run."""
    reveal: str = ""
    """If it is set, the open item is shown although its category is withheld."""

    @classmethod
    def from_query(cls, query: Mapping[str, str], language: str) -> "View":
        given = {field.name: query[field.name] for field in fields(cls) if query.get(field.name)}
        for name, choices in _CHOICES.items():
            if name in given and given[name] not in choices:
                raise WordedError(unknown_name(phrase("a_choice", name=name), given[name], choices))
        return cls(**{"lang": language, **given})

    @property
    def page_number(self) -> int:
        """From 1."""
        return max(1, int(self.page)) if self.page.isascii() and self.page.isdecimal() and len(self.page) < 10 else 1

    @property
    def is_filtered(self) -> bool:
        return any((self.under, self.q, self.score, self.outcome, self.change, self.verdict))

    def address(self, path: str = "/", **changes: Any) -> str:
        """Of this view, with some of its fields changed."""
        values = asdict(replace(self, **changes))
        return f"{path}?{urlencode({name: value for name, value in values.items() if value})}"

    def list_address(self, **changes: Any) -> str:
        """With no item open, and on the first page unless another is named."""
        return self.address(**{"page": "", "item": "", "of": "", "reveal": "", **changes})
