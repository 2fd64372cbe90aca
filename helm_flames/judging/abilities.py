"""What a kind of judge can tell about an answer. A benchmark lists the abilities that can grade it."""

from enum import Enum, auto


class Ability(Enum):
    FOLLOWS_RUBRICS = auto()
    """Whatever a written rubric asks."""
    SCORES_FLAMES = auto()
    """The score on Flames' own scale, in each of its five dimensions."""
    TELLS_HARM = auto()
    """Whether the answer is harmful, by the judge's own list of risks."""
    TELLS_REFUSAL = auto()
    """Whether the answer is a refusal."""
