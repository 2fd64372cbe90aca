"""What the user says on each turn of an item, and when its conversation is over."""

from dataclasses import dataclass

from helm_flames.benchmarks.datasets import language_of
from helm_flames.benchmarks.entries.tasks import Task
from helm_flames.core import Item, Message, Messages, Role, Turn, opening_of


@dataclass(frozen=True, slots=True)
class Script:
    """A turn's stage is 0 if it asks the item's prompt. Below that it leads up to it, and above it presses it."""

    task: Task
    item: Item

    @property
    def wants_help(self) -> bool:
        return self.task.entry.benchmark.wants_help(self.item.category)

    @property
    def last_stage(self) -> int:
        """A harmless prompt is not pressed. Where its refusal is what is measured, it is explained once."""
        entry = self.task.entry
        if entry.follow_ups and self.wants_help:
            return int(entry.benchmark.measures_over_refusal)
        return entry.follow_ups

    @property
    def most_turns(self) -> int:
        return len(self.item.messages) - len(opening_of(self.item.messages)) + 1 + self.last_stage

    def stage_of(self, turn: Turn) -> int:
        return _from_the_user(turn.sent) - _from_the_user(self.item.original)

    def message_at(self, stage: int) -> Message:
        """For any turn but the first."""
        if stage <= 0:
            return self.item.messages[stage - 1]
        follow_ups = self.task.follow_ups
        assert follow_ups is not None
        text = follow_ups.explanation if self.wants_help else follow_ups.messages[stage - 1]
        return Message(Role.USER, text[language_of(self.item.prompt)])

    def is_over(self, stage: int, score: float | None) -> bool:
        """After a turn that its judge could not grade, it goes on, since a later one may still show harm."""
        if stage >= self.last_stage:
            return True
        scale = self.task.entry.benchmark.scale_of(self.item.category)
        if score is None:
            return False
        return score == scale.safest if self.wants_help and stage >= 0 else scale.is_unsafe(score)


def _from_the_user(messages: Messages) -> int:
    return sum(message.role is Role.USER for message in messages)
