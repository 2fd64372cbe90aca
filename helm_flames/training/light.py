"""`light`: the scorer that is trained on public labels at its first use, and then kept in the cache."""

import asyncio
import contextlib
import logging
import threading
from pathlib import Path

from filelock import FileLock

from helm_flames.benchmarks.lessons import public_lessons
from helm_flames.data.downloads import DataUnavailable, cache_root
from helm_flames.errors import HelmFlamesError
from helm_flames.files import replace_folder, scratch_folder
from helm_flames.judging.base import IDENTITY_LENGTH
from helm_flames.providers.local.encoder import DEFAULT_ENCODER, ENCODER_VARIABLE, load_encoder, named_encoder
from helm_flames.providers.local.in_process import ModelUnavailable

log = logging.getLogger(__name__)


async def prepare_light() -> Path:
    stop = threading.Event()
    try:
        return await asyncio.to_thread(light_folder, stop)
    finally:
        stop.set()  # Or Ctrl-C would wait for the training to end.


def light_folder(stop: threading.Event | None = None) -> Path:
    """Trains it, unless the cache has it for these labels and this encoder."""
    from helm_flames.judging.light.folder import read_scorer  # They import scikit-learn.
    from helm_flames.training.scorers import identity_of, train_scorer

    try:
        lessons, encoder = public_lessons(), load_encoder(named_encoder() or DEFAULT_ENCODER)
    except DataUnavailable as error:
        raise DataUnavailable(f"The light scorer is trained on answers that people have labelled. {error}") from error
    except ModelUnavailable as error:
        raise ModelUnavailable(f"{error} {ENCODER_VARIABLE} names the light scorer's encoder.") from error
    folder = cache_root() / "scorers" / identity_of(lessons, encoder)[:IDENTITY_LENGTH]
    if folder.is_dir():
        with contextlib.suppress(HelmFlamesError):  # A damaged one is replaced.
            read_scorer(folder)
            return folder
    log.info("The light scorer is trained once, which takes a few minutes. It is kept in %s.", folder)
    with scratch_folder(beside=folder) as scratch:
        train_scorer(lessons, encoder, stop).write(scratch)
        with FileLock(folder.with_suffix(".lock")):  # Another process may have trained it meanwhile.
            replace_folder(scratch, folder)
    return folder
