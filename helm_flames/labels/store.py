"""An output folder's one store of labels and samples. It is its folder labels/.

Each run's folder carries a copy of the files that bear on its answers. So a run that is copied elsewhere brings its
labels along, and a damaged file has a spare.
"""

import datetime
import logging
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import answer_key
from helm_flames.errors import DamagedFile
from helm_flames.files import Json, check_format, json_bytes, read_object, reading, write_file
from helm_flames.labels.files import LabelFile, Sample, Submission, as_stored, file_from, name_of
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run
from helm_flames.store import upgrade
from helm_flames.store.folders import LABELS_FOLDER, SET_ASIDE, lock_output, main_output, read_answers, read_manifest
from helm_flames.store.upgrade import LABELS_FORMAT

log = logging.getLogger(__name__)

_HASHED_NAME = re.compile(r"(?:labels|sample)-[0-9a-f]{16}")
_CURE = "Restore it, or delete it."


class LabelStore:
    """As it was when it was opened, with what has been added through it. Opening takes in what only a run carries."""

    def __init__(self, output_path: Path) -> None:
        self.output_path = main_output(output_path)
        self._files: dict[str, LabelFile] = {}
        self._bytes: dict[str, bytes] = {}
        self._damaged: dict[str, list[Path]] = defaultdict(list)
        self.manifest_in = cache(read_manifest)
        """Each run of a suite asks for those of all the labelled runs."""
        self._read_folder(self.output_path)
        at_home = set(self._files)
        for folder in self._run_folders():
            self._read_folder(folder)
        if brought := self._files.keys() - at_home:
            with suppress(OSError):  # A folder that cannot be written is read alike.
                self._hand_out(brought)

    def add(self, file: LabelFile) -> Path:
        """The latest submission counts, so a new one is dated after all others, whatever their machines' clocks."""
        if isinstance(file, Submission):
            later = [
                each.time + datetime.datetime.resolution
                for each in self._files.values()
                if isinstance(each, Submission)
            ]
            file = replace(file, saved=max([file.time, *later]).isoformat(timespec="microseconds"))
        content = as_stored(file)
        name = name_of(content)
        self._files[name], self._bytes[name] = file, json_bytes(content)
        self._hand_out([name])
        return self.output_path / LABELS_FOLDER / name

    @property
    def digest(self) -> int:
        """It changes when a file is added, lost or damaged."""
        return hash((frozenset(self._files), frozenset(self._damaged)))

    @property
    def is_empty(self) -> bool:
        return not self._files

    def runs_carrying(self, kind: Literal["labels", "sample"]) -> list[Path]:
        """Their folders."""
        return [folder for folder in self._run_folders() if any((folder / LABELS_FOLDER).glob(f"{kind}-*.json"))]

    def run_sampled_in(self, sample_id: str) -> Path | None:
        """The folder of the run that has the most of a sample's answers."""
        samples = [file for file in self._files.values() if isinstance(file, Sample) and file.id == sample_id]
        shared = {}
        for folder in self.runs_carrying("sample") if samples else ():
            with suppress(DamagedFile):
                shared[folder] = samples[0].drawn_among(read_answers(folder))
        return max((folder for folder in shared if shared[folder]), key=shared.__getitem__, default=None)

    def samples_on(self, benchmark: Benchmark) -> list[Sample]:
        return [file for file in self._files.values() if isinstance(file, Sample) and file.is_on(benchmark)]

    def bearing_on(self, run: Run) -> list[LabelFile]:
        """The files on any of its answers, and those that it carries. The run is given copies of them."""
        names = [name for name, file in self._files.items() if file.is_on(run.definition)]
        on_its_answers = self._on_answers(names, run.path)
        with suppress(OSError):
            self._give(run.path, on_its_answers)
        carried = [name for name in names if (run.path / LABELS_FOLDER / name).exists()]
        return [self._files[name] for name in sorted({*carried, *on_its_answers})]

    def lost_to(self, run: Run) -> list[str]:
        """The files without an intact copy that lie in its folder, or in that of a run with mostly the same answers."""
        lost = {name: paths for name, paths in self._damaged.items() if name not in self._files}
        return sorted(name for name, paths in lost.items() if any(_is_alike(run, path.parents[1]) for path in paths))

    def _run_folders(self) -> list[Path]:
        roots = self.output_path, self.output_path / SET_ASIDE
        return [folder for root in roots for folder in sorted(root.glob("runs/*/*")) if folder.is_dir()]

    def _read_folder(self, folder: Path) -> None:
        of_the_run: dict[Path, Json] = {}
        names: list[str] = []
        for kind in ("labels", "sample"):
            for path in sorted((folder / LABELS_FOLDER).glob(f"{kind}-*.json")):
                with self._noting_damage(path):
                    names.append(path.name)
                    if self._bytes.get(path.name) == path.read_bytes():
                        continue
                    content = read_object(path)
                    if _HASHED_NAME.match(path.name) and name_of(content) != _own_name(path):
                        raise ValueError("its content does not fit its name")
                    check_format(content.get("format"), LABELS_FORMAT, path)
                    if content["format"] < LABELS_FORMAT:
                        of_the_run[path] = content
                    else:
                        self._take(content)
        converted = {f"sample-{file.id}.json" for file in map(self._files.get, names) if isinstance(file, Sample)}
        for path, content in of_the_run.items():
            if path.name in converted:  # Converting a sample reads its whole run.
                continue
            with self._noting_damage(path):
                self._take(
                    upgrade.labels(
                        content, _manifest_in(folder), list(of_the_run.values()), partial(read_answers, folder)
                    )
                )

    def _take(self, content: Json) -> None:
        name = name_of(content)
        if name not in self._files:
            self._files[name], self._bytes[name] = file_from(content), json_bytes(content)

    @contextmanager
    def _noting_damage(self, path: Path) -> Iterator[None]:
        try:
            with reading(path, _CURE):
                yield
        except DamagedFile as error:
            self._damaged[_own_name(path)].append(path)
            log.warning("%s", error)

    def _hand_out(self, names: Collection[str]) -> None:
        """To the store's own folder, and to every run that they bear on."""
        with lock_output(self.output_path):
            self._give(self.output_path, names)
            for folder in self._run_folders():
                try:
                    benchmark = _manifest_in(folder).whole_benchmark()
                    fitting = [name for name in names if self._files[name].is_on(benchmark)]
                    self._give(folder, self._on_answers(fitting, folder))
                except (DamagedFile, ValueError):
                    continue  # Whoever reads that run is told.
                except OSError as error:
                    log.warning("A copy of %s would lack its new labels: %s.", folder, error.strerror)

    def _on_answers(self, names: Sequence[str], folder: Path) -> list[str]:
        keys = {answer_key(item, answer) for item, answer in read_answers(folder).items()} if names else set()
        return [name for name in names if not self._files[name].answer_keys.isdisjoint(keys)]

    def _give(self, folder: Path, names: Iterable[str]) -> None:
        for name in names:
            if not (folder / LABELS_FOLDER / name).exists():
                write_file(folder / LABELS_FOLDER / name, self._bytes[name])


def _own_name(path: Path) -> str:
    """Without what a file manager adds to the name of a copy."""
    found = _HASHED_NAME.match(path.name)
    return f"{found[0]}.json" if found else path.name


def _is_alike(run: Run, folder: Path) -> bool:
    if folder.resolve() == run.path.resolve():
        return True
    with suppress(DamagedFile):  # Also where the folder holds no run.
        ours, theirs = read_answers(run.path), read_answers(folder)
        return len(ours.items() & theirs.items()) > min(len(ours), len(theirs)) / 2
    return False


def _manifest_in(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if manifest is None:
        raise ValueError("it lies in no finished run")
    return manifest
