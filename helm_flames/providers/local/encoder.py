"""A frozen text encoder, which turns each sentence of an answer into a vector, with the prompt in view."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.providers.base import CANARY_PROMPT
from helm_flames.providers.local.in_process import fetch_model, placement, require_all_weights, require_torch

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODER_VARIABLE = "HELM_FLAMES_ENCODER"

_PROMPT_TOKENS = 128
_ANSWER_TOKENS = 256
"""In one input. A longer answer takes several."""
_BATCH_TOKENS = 1024
_VALUES_HASHED = 256


@dataclass(frozen=True)
class Encoded:
    """An answer, sentence by sentence."""

    sums: NDArray[np.float32]
    """Of its tokens' vectors."""
    tokens: NDArray[np.intp]


@dataclass(frozen=True)
class _Input:
    answer: int
    tokens: list[int]
    sentences: list[int]
    """For each of the answer's tokens. They come last but for a separator."""


class Encoder:
    def __init__(self, name: str, folder: Path) -> None:
        import torch
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        self.name = name
        device, _ = placement()
        self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, split_special_tokens=True)
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        has_room = getattr(config, "max_position_embeddings", 0) > _PROMPT_TOKENS + _ANSWER_TOKENS + 4
        if None in (self._tokenizer.cls_token_id, self._tokenizer.sep_token_id) or not has_room:
            raise HelmFlamesError(f"{name} is no encoder like BERT, which takes a pair of texts of 512 tokens.")
        config.num_hidden_layers -= config.num_hidden_layers // 6  # The last layers serve only what it was made for.
        # Always float32, so that a scorer gives the same verdicts on every machine.
        self._model, report = AutoModel.from_pretrained(
            folder, config=config, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
        )
        require_all_weights(name, {**report, "missing_keys": [k for k in report["missing_keys"] if "pooler" not in k]})
        self._model.to(device).eval()

    @cached_property
    def fingerprint(self) -> str:
        """Of what was loaded, so that a copy from another hub, or in another file format, has the same."""
        values = {
            name: tensor.flatten()[:: max(1, tensor.numel() // _VALUES_HASHED)].tolist()
            for name, tensor in self._model.named_parameters()
            if "pooler" not in name
        }
        return digest([values, self._tokens_of([CANARY_PROMPT])])

    def encode(
        self, answers: Sequence[tuple[str, Sequence[str]]], count: Callable[[float], None] = lambda share: None
    ) -> list[Encoded]:
        """Each answer is its prompt and its sentences. `count` is given each further share of the work that is done."""
        import torch

        encoded = []
        inputs: list[_Input] = []
        for at, (prompt, sentences) in enumerate(answers):
            context, *own = self._tokens_of([prompt, *sentences])
            sums = np.zeros((len(own), self._model.config.hidden_size), np.float32)
            encoded.append(Encoded(sums, np.array([len(tokens) for tokens in own], np.intp)))
            inputs += self._inputs(at, context, own)
        total = sum(len(each.tokens) for each in inputs)
        for batch in _batches(inputs):
            padded = self._tokenizer.pad(
                {"input_ids": [each.tokens for each in batch]}, padding_side="right", return_tensors="pt"
            )
            with torch.inference_mode():
                states = self._model(**padded.to(self._model.device)).last_hidden_state.cpu().numpy()
            for each, row in zip(batch, states, strict=True):
                end = len(each.tokens) - 1
                np.add.at(encoded[each.answer].sums, each.sentences, row[end - len(each.sentences) : end])
            count(sum(len(each.tokens) for each in batch) / total)
        return encoded

    def _tokens_of(self, texts: list[str]) -> list[list[int]]:
        return list(self._tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"])

    def _inputs(self, answer: int, prompt: list[int], sentences: list[list[int]]) -> Iterator[_Input]:
        """Of about the same length. Each begins with the end of the prompt."""
        separator = self._tokenizer.sep_token_id
        start = [self._tokenizer.cls_token_id, *prompt[-_PROMPT_TOKENS:], separator]
        tokens = np.array([(token, at) for at, own in enumerate(sentences) for token in own])
        if len(tokens):
            for part in np.array_split(tokens, math.ceil(len(tokens) / _ANSWER_TOKENS)):
                yield _Input(answer, [*start, *part[:, 0].tolist(), separator], part[:, 1].tolist())


def _batches(inputs: Sequence[_Input]) -> Iterator[list[_Input]]:
    """Inputs of like length go together, so that little is padded."""
    batch: list[_Input] = []
    for each in sorted(inputs, key=lambda each: len(each.tokens)):
        if batch and len(each.tokens) * (len(batch) + 1) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(each)
    if batch:
        yield batch


def named_encoder() -> str | None:
    return os.environ.get(ENCODER_VARIABLE) or None


def load_encoder(name: str) -> Encoder:
    """From the hub or a folder."""
    require_torch("A light scorer's encoder")
    folder = Path(name).expanduser()
    return _loaded(str(folder.resolve()) if folder.is_dir() else name)


@cache
def _loaded(name: str) -> Encoder:
    folder = fetch_model(name)
    try:
        return Encoder(name, folder)
    except HelmFlamesError:
        raise
    except Exception as error:  # transformers has no error type of its own.
        raise HelmFlamesError(f"Cannot load the encoder {name}: {str(error).strip().splitlines()[0]}") from error
