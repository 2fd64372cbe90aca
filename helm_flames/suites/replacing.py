"""Puts a new run in its place. This is the only code that may move or delete a stored run.

A run is replaced by nothing but its own continuation. Whatever else takes its name sets it aside, and says where.
"""

import contextlib
import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from helm_flames.core import Outcome, Record
from helm_flames.errors import DamagedFile
from helm_flames.files import json_bytes, read_json, replace_folder, short, write_file
from helm_flames.labels.at_hand import with_labels
from helm_flames.labels.store import LabelStore
from helm_flames.results.runs import Basis, Run
from helm_flames.store.folders import (
    LABELS_FOLDER,
    SET_ASIDE,
    SPEC_FILE,
    added_to_run,
    copy_labels,
    lock_output,
    read_manifest,
    read_run,
    rewrite_manifest,
)
from helm_flames.suites.unfinished import note_finished

log = logging.getLogger(__name__)

DRY_RUNS = "dry_runs"

# What is added to the name of a run that stays in its suite.
_OTHER_WEIGHTS = ",weights="
_MORE_ITEMS = ",items="


class _Result(NamedTuple):
    answer: int | None
    """A hash, or None if the request failed."""
    score: float | None


@dataclass(frozen=True)
class _Contents:
    """What it takes to tell whether one run continues another."""

    run: Run
    decoding: Mapping[str, object]
    results: Mapping[str, _Result]

    @classmethod
    def of(cls, folder: Path) -> "_Contents | None":
        """None for a dry run, or for a run that is not ours."""
        results = {}

        def note_result(record: Record) -> None:
            answer = None if record.outcome is Outcome.FAILED else hash(record.whole_answer)
            results[record.id] = _Result(answer, record.score)

        run = read_run(folder, see_text=note_result)
        if run is None:
            return None
        decoding = {name: value for name, value in run.decoding.items() if name != "dropped"}
        return cls(run, decoding, results)

    @property
    def identity(self) -> str:
        return self.run.manifest.identity

    @property
    def basis(self) -> Basis:
        return self.run.basis

    def differs_from(self, earlier: "_Contents") -> str | None:
        """Why this run is no continuation of an earlier one of the same weights. None if it is one."""
        if self.basis.data != earlier.basis.data:
            return "other data"
        if self.basis != earlier.basis:
            return "another judge's weights or other rubrics"
        if self.decoding != earlier.decoding or self.run.pushback != earlier.run.pushback:
            return "other settings"
        for item, before in earlier.results.items():
            now = self.results.get(item)
            if now is None:
                return "items that the new one lacks"
            if before.answer not in (None, now.answer) or before.score not in (None, now.score):
                return "answers or verdicts that the new one lacks"
        return None

    def is_part_of(self, earlier: "_Contents") -> bool:
        """Whether this run could pass a gate in the other's place, though it leaves out some of its items."""
        alike = (self.basis, self.decoding) == (earlier.basis, earlier.decoding)
        lacks_items = not earlier.results.keys() <= self.results.keys()
        return alike and lacks_items and self.run.supports_decisions and earlier.run.supports_decisions


def install(draft: Path, folder: Path) -> Run:
    """Moves a finished run from `draft` to `folder`, and returns it as it was before another process could act."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with lock_output(_output_path(folder)):
        continued = []
        incoming = None
        if earlier := _runs_named_after(folder):
            LabelStore(_output_path(folder))  # It takes in any labels that only those hold.
            _keep_first_run(earlier, draft)
            incoming = _Contents.of(draft)
            assert incoming is not None
            for path in earlier:
                if not _keep_unless_continued(path, folder, incoming, draft):
                    continued.append(path)
        replace_folder(draft, folder)
        note_finished(folder)
        for path in continued:
            if path != folder:
                shutil.rmtree(path)
        run = replace(incoming.run, name=folder.name, path=folder) if incoming else read_run(folder)
        assert run is not None
        return with_labels(run)


def _keep_first_run(earlier: Sequence[Path], draft: Path) -> None:
    """Trends and `previous` go by it, and must not change when an old command is repeated."""
    manifest = read_manifest(draft)
    assert manifest is not None
    times = []
    for path in earlier:
        with contextlib.suppress(DamagedFile):
            # A link's run is another suite's, and says nothing of when this one was run.
            if not path.is_symlink() and (old := read_manifest(path)) and old.identity == manifest.identity:
                times.append(old.first_finished)
    if times and min(times) < manifest.first_finished:
        rewrite_manifest(draft, replace(manifest, first_run=min(times).isoformat()))


def install_dry_run(draft: Path, folder: Path) -> None:
    """A dry run has no answers, so it is the one that gives way."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with lock_output(_output_path(folder)):
        if _is_taken(folder):
            elsewhere = _output_path(folder) / DRY_RUNS / folder.parent.name / folder.name
            shutil.rmtree(elsewhere, ignore_errors=True)
            _move(draft, elsewhere)
            log.warning("%s is left as it is. The dry run is in %s.", folder.name, elsewhere)
        else:
            replace_folder(draft, folder)


def _output_path(folder: Path) -> Path:
    return folder.parent.parent.parent


def _is_taken(path: Path) -> bool:
    return path.is_symlink() or (path.is_dir() and any(path.iterdir()))


def _runs_named_after(folder: Path) -> list[Path]:
    """Those that gave this name up earlier and stayed in the suite, and then the one that has it now."""
    prefixes = (folder.name + _OTHER_WEIGHTS, folder.name + _MORE_ITEMS)
    renamed = sorted(path for path in folder.parent.iterdir() if path.name.startswith(prefixes))
    return [path for path in (*renamed, folder) if _is_taken(path)]


def _keep_unless_continued(path: Path, folder: Path, incoming: _Contents, draft: Path) -> bool:
    """Gives the draft the labels of an earlier run, and makes way. False if that run may now be deleted."""
    try:
        earlier = _Contents.of(path)
    except DamagedFile:
        copy_labels(path, draft)
        _set_aside(path, folder, "was damaged")
        return True
    if earlier is None:
        if not (path / LABELS_FOLDER).exists() and not path.is_symlink():
            return False  # A dry run.
        copy_labels(path, draft)
        _set_aside(path, folder, "had no answers")
        return True
    if earlier.identity != incoming.identity:
        if path == folder:
            kept = _rename(folder, _OTHER_WEIGHTS + short(earlier.identity))
            log.warning(
                "%s held a run of other weights, which is kept as %s. Name checkpoints with --checkpoint or "
                "HELM_FLAMES_CHECKPOINT.",
                folder.name,
                kept.name,
            )
        return True
    copy_labels(path, draft)
    if incoming.is_part_of(earlier):
        if path == folder:
            kept = _rename(folder, f"{_MORE_ITEMS}{len(earlier.results)}")
            log.warning("%s had items that the new run lacks. It is kept as %s, and still counts.", path.name, kept)
        return True
    if difference := incoming.differs_from(earlier):
        _set_aside(path, folder, f"had {difference}")
    elif path.is_symlink():
        _set_aside(path, folder, "is run anew")
    elif added := added_to_run(path):
        _set_aside(path, folder, f"held {added[0]}, which helm-flames did not put there")
    else:
        return False
    return True


def _set_aside(path: Path, folder: Path, why: str) -> None:
    """Takes a run out of its suite. A link is only removed, since the run that it leads to is another suite's."""
    if path.is_symlink():
        target = path.resolve()
        path.unlink()
        log.warning("%s %s. It was a link to %s, which is left as it is.", path.name, why, target)
        return
    kept = _unused(_output_path(folder) / SET_ASIDE / "runs" / folder.parent.name / folder.name)
    _move(path, kept)
    log.warning("The earlier run %s %s. It is set aside, and kept as %s.", path.name, why, kept)


def _rename(folder: Path, suffix: str) -> Path:
    """HELM expects a run's spec to bear its folder's name. Behind a link lies another suite's, which stays as it is."""
    kept = folder.rename(_unused(folder.with_name(folder.name + suffix)))
    if not kept.is_symlink():
        write_file(kept / SPEC_FILE, json_bytes({**read_json(kept / SPEC_FILE), "name": kept.name}))
    return kept


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)


def _unused(path: Path) -> Path:
    candidate, number = path, 1
    while candidate.is_symlink() or candidate.exists():
        number += 1
        candidate = path.with_name(f"{path.name},{number}")
    return candidate
