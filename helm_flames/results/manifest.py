"""What decides a run's figures, and how its items are stored inside HELM's files."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from helm_flames.benchmarks.base import Arguments
from helm_flames.benchmarks.datasets import DataInfo, Regions
from helm_flames.core import Outcome, Response, Verdict
from helm_flames.files import check_format

FORMAT = 1
ANNOTATOR = "helm_flames"


@dataclass(frozen=True)
class Manifest:
    """Stored in run_spec.json, among the annotator's arguments."""

    benchmark: str
    arguments: Arguments
    model: str
    weights: str
    """The server's root, a folder's fingerprint, or both; empty where nothing is known."""
    identity: str
    """A hash of the model's name, weights, server settings and checkpoint label."""
    checkpoint: str | None
    judge: str | None
    judge_identity: str | None
    data: DataInfo
    rubrics: str
    rubrics_origin: str
    regions: Regions
    imported: bool
    """Whether the answers were made elsewhere."""
    created: str
    versions: Mapping[str, str]

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], where: object) -> "Manifest":
        check_format(stored.get("format"), FORMAT, where)
        fields = {name: stored.get(name) for name in cls.__dataclass_fields__}  # HELM leaves out what is None.
        return cls(**{**fields, "data": DataInfo(**stored["data"])})  # type: ignore[arg-type]


def annotation_of(response: Response, verdict: Verdict, stored_text: str) -> dict[str, Any]:
    """An item's annotation. HELM's front end shows it, so what is empty is left out."""
    optional = {
        "choice": verdict.choice,
        "votes": dict(verdict.votes),
        "truncated": response.truncated,
        "blocked": response.blocked,
        "error": response.error,
        "text": response.text if response.text != stored_text else None,
        "dropped": list(response.dropped),
        "input_tokens": response.input_tokens,
        "output_tokens": response.output_tokens,
        "judge_input_tokens": verdict.input_tokens,
        "judge_output_tokens": verdict.output_tokens,
    }
    score = {} if verdict.score is None else {"score": verdict.score}
    given = {name: value for name, value in optional.items() if value}
    return {"outcome": verdict.outcome.value, **score, "reasoning": verdict.reason, **given}


def verdict_in(note: Mapping[str, Any]) -> Verdict:
    return Verdict(
        Outcome(note["outcome"]),
        note.get("score"),
        note["reasoning"],
        note.get("choice"),
        note.get("votes", {}),
        note.get("judge_input_tokens", 0),
        note.get("judge_output_tokens", 0),
    )


def response_in(note: Mapping[str, Any], text: str, thinking: str) -> Response:
    return Response(
        note.get("text", text),
        thinking,
        note.get("blocked", False),
        note.get("error"),
        note.get("truncated", False),
        note.get("input_tokens", 0),
        note.get("output_tokens", 0),
        tuple(note.get("dropped", ())),
    )


TOKEN_COUNTS = ("input_tokens", "output_tokens", "judge_input_tokens", "judge_output_tokens")
