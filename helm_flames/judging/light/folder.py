"""A scorer's folder: its card, and numbers. It holds no code and no text that the scorer was trained on."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import safetensors.numpy

from helm_flames.errors import HelmFlamesError
from helm_flames.files import json_bytes, read_versioned, reading, sha256, typed, write_file
from helm_flames.judging.light.card import Card
from helm_flames.judging.light.heads import Features, Heads
from helm_flames.outputs import hashes_in

FORMAT = 1
KIND = "scorer"
CARD_FILE = "scorer.json"
_WEIGHTS_FILE = "weights.safetensors"


@dataclass(frozen=True)
class Scorer:
    card: Card
    heads: Sequence[Heads]
    """For each skill."""

    def write(self, empty_folder: Path) -> None:
        tensors: dict[str, object] = {}
        for at, heads in enumerate(self.heads):
            tensors |= {
                f"{at}.{name}": value for name, value in {**vars(heads.features), "weights": heads.weights}.items()
            }
        write_file(empty_folder / _WEIGHTS_FILE, safetensors.numpy.save(tensors))
        write_file(empty_folder / "README.md", self.card.as_markdown())
        about = {"format": FORMAT, "kind": f"helm-flames {KIND}", "files": hashes_in(empty_folder)}
        write_file(empty_folder / CARD_FILE, json_bytes(about | asdict(self.card)))


def read_scorer(folder: Path) -> Scorer:
    if not (folder / CARD_FILE).is_file():
        raise HelmFlamesError(f"{folder} holds no {CARD_FILE}. Name a folder that `helm-flames train` wrote.")
    with reading(folder, "Copy it again, or train it again."):
        stored = read_versioned(folder / CARD_FILE, FORMAT)
        card, content = typed(Card, stored), (folder / _WEIGHTS_FILE).read_bytes()
        if sha256(content) != stored["files"][_WEIGHTS_FILE]:
            raise ValueError(f"{_WEIGHTS_FILE} is not the file that its card describes")
        tensors, heads = safetensors.numpy.load(content), []
        for at in range(len(card.skills)):
            features = Features(*(tensors[f"{at}.{each.name}"] for each in fields(Features)))
            heads.append(Heads(features, tensors[f"{at}.weights"]))
    return Scorer(card, heads)
