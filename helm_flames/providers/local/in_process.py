"""What the models that run in this process share: finding their files, and working in batches on a thread."""

import asyncio
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.hub import keep_to_the_mirror
from helm_flames.providers.base import Backend, Weights
from helm_flames.providers.faults import LONGEST_MESSAGE
from helm_flames.providers.fingerprints import fingerprint

_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "*.tiktoken"]
_FILES_THAT_ARE_LOADED = ("*config.json", "*.index.json", "*token*", "vocab.*", "merges.txt", "chat_template.*")
_GATHERING_SECONDS = 0.02
"""How long a request waits for others to share its batch."""


class ModelUnavailable(HelmFlamesError):
    """A model is neither a folder here nor to be had from the hub."""


def require_torch(what: str) -> None:
    """The light install leaves it out. Call this before a download of several gigabytes."""
    if find_spec("torch") is None:
        raise HelmFlamesError(
            f"{what} runs in this process and needs torch, which the light install leaves out. Add it with "
            "`make install` in the clone, or with `pip install torch` in this environment."
        )


def fetch_model(name: str) -> Path:
    """A local folder, or the hub's copy in the user's cache. No code is downloaded."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if name.startswith(("/", ".", "~")):
        raise ModelUnavailable(f"There is no folder {name}.")
    keep_to_the_mirror()
    try:
        folder = _download(name, "model*.safetensors")
        if not any(folder.glob("*.safetensors")):
            _download(name, "pytorch_model*.bin")
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        raise ModelUnavailable(
            f"Cannot get {name}: it is no folder here, and the hub did not give it ({type(error).__name__}). "
            "Check the name, set HF_ENDPOINT to a mirror, or name a folder that you have downloaded."
        ) from error
    return folder


def _download(name: str, weights: str) -> Path:
    from huggingface_hub import hf_hub_download, model_info, snapshot_download
    from huggingface_hub.errors import LocalEntryNotFoundError

    try:
        return Path(snapshot_download(name, allow_patterns=[*_SMALL_FILES, weights]))
    except LocalEntryNotFoundError:  # Some mirrors serve only what transformers loads, and so no whole snapshot.
        files = [each.rfilename for each in model_info(name).siblings or ()]
    for file in files:
        if any(fnmatch(file, pattern) for pattern in (*_FILES_THAT_ARE_LOADED, weights)):
            hf_hub_download(name, file)
    return Path(hf_hub_download(name, "config.json")).parent


def placement(stored: Any = None) -> tuple[str, Any]:
    """The device to run on, and the number type that suits it and the type that the weights are `stored` in."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if torch.cuda.is_available():
        return "cuda", "auto"
    # bfloat16 is several times as fast as float32 on a CPU with instructions for it, and slower on any other.
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    if native and stored == torch.bfloat16:
        return "cpu", torch.bfloat16
    return "cpu", torch.float32


def require_all_weights(name: str, report: Mapping[str, Any]) -> None:
    """transformers leaves a tensor that it does not find random, and the model then still answers."""
    if missing := sorted(report["missing_keys"]):
        unexpected = sorted(report["unexpected_keys"])
        hint = f" It has others, such as {unexpected[0]}: were they saved under a prefix?" if unexpected else ""
        raise HelmFlamesError(f"{name} lacks {len(missing)} of its weights, such as {missing[0]}.{hint}")


@dataclass(eq=False)
class _Waiting:
    request: Request
    response: asyncio.Future[Response]

    def can_share_a_batch_with(self, other: "_Waiting") -> bool:
        if self.request.generation.seed is not None:  # What else is in a batch would change the numbers that it draws.
            return False
        return (self.request.generation, self.request.scores) == (other.request.generation, other.request.scores)


class InProcessBackend(Backend):
    batch_size = 8
    is_remote = False

    def __init__(self, name: str) -> None:
        self.name = name
        self.server = f"local/{name}"
        self.fixed_concurrency = 2 * self.batch_size  # One batch gathers while another is computed.
        self._waiting: list[_Waiting] = []
        self._turn = asyncio.Lock()
        self._weights: Weights | None = None

    @abstractmethod
    def load(self, folder: Path) -> None: ...

    @abstractmethod
    def compute(self, requests: Sequence[Request]) -> list[Response]:
        """Replies to requests that differ only in their messages."""

    async def identify(self) -> Weights:
        if self._weights is None:
            self._weights = await self._fetch_and_load()
        return self._weights

    async def _fetch_and_load(self) -> Weights:
        require_torch(self.name)
        folder = await asyncio.to_thread(fetch_model, self.name)
        try:
            await asyncio.to_thread(self.load, folder)
        except HelmFlamesError:
            raise
        except Exception as error:  # transformers has no error type of its own.
            raise HelmFlamesError(f"Cannot load {self.name}: {str(error).strip().splitlines()[0]}") from error
        return Weights(await asyncio.to_thread(fingerprint, folder), is_loaded_here=True)

    async def send(self, request: Request) -> Response:
        own = _Waiting(request, asyncio.get_running_loop().create_future())
        self._waiting.append(own)
        await asyncio.sleep(_GATHERING_SECONDS)
        async with self._turn:
            if not own.response.done():  # Otherwise an earlier request took this one into its batch.
                await self._compute_batch_with(own)
        return await own.response

    async def _compute_batch_with(self, own: _Waiting) -> None:
        others = [each for each in self._waiting if each is not own and each.can_share_a_batch_with(own)]
        batch = [own, *others][: self.batch_size]
        self._waiting = [each for each in self._waiting if each not in batch]
        responses = await asyncio.to_thread(self._compute_or_split, [each.request for each in batch])
        for each, response in zip(batch, responses, strict=True):
            each.response.set_result(response)

    def _compute_or_split(self, requests: Sequence[Request]) -> list[Response]:
        """A batch that does not fit in memory is tried one by one, so that one item cannot fail the others."""
        try:
            return self.compute(requests)
        except (RuntimeError, ValueError, IndexError) as error:
            if len(requests) == 1:
                return [Response(error=f"{type(error).__name__}: {error}"[:LONGEST_MESSAGE])]
        return [self._compute_or_split([request])[0] for request in requests]
