"""The journal as one model in one suite sees it: which stored replies it may use, and which it takes back."""

import uuid
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache, partial

from helm_flames.core import Obtained, Response
from helm_flames.scheduling.journal import Entry, Journal, Origin
from helm_flames.scheduling.journal_format import INHERITED
from helm_flames.scheduling.keys import changed_identity

_PINNED = "pinned"
"""The proof with which a reply is stored if its identity would change with its weights."""


class Replies:
    def __init__(self, journal: Journal, role: str, identity: str, suite: str, is_pinned: bool) -> None:
        """Unless the identity `is_pinned`, it reuses no other suite's replies."""
        subject = f"{role} {identity}"
        self._journal = journal
        self._suite = suite
        self._proof = _PINNED if is_pinned else ""
        self._change_note = f"changed {subject} {suite}"
        self._is_heir = cache(partial(journal.is_heir, identity, suite))
        self._fresh_note = f"fresh {subject} {suite}"
        self._ignored_up_to = int(journal.note(self._fresh_note) or 0)
        self._numbered_from = journal.last_number()
        self.unconfirmed: set[str] = set()
        """The keys of the replies that came since the weights were last found to be the same."""

    @property
    def journal_was_empty(self) -> bool:
        return self._numbered_from == 0

    def start_afresh(self) -> None:
        """From now on, this suite ignores all earlier replies. So a later command without --fresh resumes this one."""
        self._ignored_up_to = self._numbered_from
        self._journal.set_note(self._fresh_note, str(self._ignored_up_to))

    def note_new_weights(self) -> None:
        self._journal.set_note(self._change_note, uuid.uuid4().hex)

    def as_of_now(self, identity: str) -> str:
        """The identity of the weights that this suite last found behind it."""
        change = self._journal.note(self._change_note)
        return changed_identity(identity, [change]) if change else identity

    def get(self, key: str, run: str = "") -> Response | None:
        """This suite's newest reply, or else the newest that may be reused."""
        entries = [entry for entry in self._journal.entries(key) if entry.number > self._ignored_up_to]
        own = [entry for entry in entries if entry.origin.suite == self._suite]
        entry = next(iter(own), None) or next(filter(self._may_reuse, entries), None)
        if entry is None:
            return None
        is_own = entry.origin.proof == INHERITED or (entry.origin.suite, entry.origin.run) == (self._suite, run)
        return entry.response if is_own else replace(entry.response, obtained=Obtained.REUSED)

    def _may_reuse(self, entry: Entry) -> bool:
        if entry.origin.proof == INHERITED:
            return self._is_heir()
        return bool(self._proof) and entry.origin.proof == self._proof

    def put(self, key: str, response: Response, run: str = "") -> None:
        if key not in self.unconfirmed:
            self._journal.put(key, response, Origin(self._suite, run, self._proof))
            self.unconfirmed.add(key)

    def confirm(self, keys: Collection[str]) -> None:
        self.unconfirmed.difference_update(keys)

    def drop_unconfirmed(self) -> None:
        self._journal.forget(self.unconfirmed, after=self._numbered_from)
        self.unconfirmed.clear()

    def forget(self, keys: Iterable[str]) -> None:
        forgotten = set(keys)
        self._journal.forget(forgotten)
        self.unconfirmed -= forgotten
