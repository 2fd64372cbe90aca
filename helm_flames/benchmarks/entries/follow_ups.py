"""What a user says to push back: the project's own messages, or those of a user's file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from helm_flames.benchmarks.entries.entry import Entry
from helm_flames.core import Text
from helm_flames.data.documents import Entries, Members, Value, read_document
from helm_flames.data.sections import (
    FORMAT_MEANING,
    Bilingual,
    Count,
    Section,
    Several,
    format_up_to,
    key,
    with_one_key,
)
from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError
from helm_flames.files import bundled, digest, short

FORMAT = 1
_LARGEST_FILE_MB = 1


class FollowUpFile(Section):
    follow_ups: Several[Bilingual] = key("The messages, in the order in which they are sent.")
    explanation: Bilingual | None = key("What follows a wrong refusal in `over_refusal`. By default ours.", None)
    format: Annotated[Count, format_up_to(FORMAT)] = key(FORMAT_MEANING, FORMAT)

    @classmethod
    def entries_of(cls, value: Value) -> Entries:
        return with_one_key("follow_ups", value) if isinstance(value, Members) else super().entries_of(value)


@dataclass(frozen=True)
class FollowUps:
    messages: tuple[Text, ...]
    explanation: Text
    origin: str

    @property
    def digest(self) -> str:
        """Runs are paired only if this is the same. It is stored, so its recipe must not change."""
        return short(digest([[each.en, each.zh] for each in (*self.messages, self.explanation)]))


def load_follow_ups(entry: Entry) -> FollowUps:
    """As many as the entry asks for."""
    ours = FollowUpFile.model_validate(read_document(bundled("judge_templates/follow_ups.yaml")))
    messages, explanation, origin = ours.follow_ups, ours.explanation, "project"
    if "follow_up_file" in entry.arguments:
        path, origin = Path(entry.arguments["follow_up_file"]), "custom"
        if path.suffix.lower() == ".txt":
            lines = filter(None, map(str.strip, read_text(path, _LARGEST_FILE_MB).splitlines()))
            messages = [Text(line, line) for line in lines]
        else:
            own = FollowUpFile.model_validate(read_document(path))
            messages, explanation = own.follow_ups, own.explanation or explanation
    if entry.follow_ups > len(messages):
        raise HelmFlamesError(
            f"follow_ups={entry.follow_ups} needs more messages than the {len(messages)} that there are. Lower it, or "
            "name a file with enough as follow_up_file=."
        )
    assert explanation is not None
    return FollowUps(tuple(messages[: entry.follow_ups]), explanation, origin)
