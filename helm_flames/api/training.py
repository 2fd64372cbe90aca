"""From the words of `train` to a scorer in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.api.judging import find_set, labelled_runs, names_runs
from helm_flames.benchmarks.entries.entry import Entry, make_entry, split_entry
from helm_flames.benchmarks.entries.tasks import Task, load_task, task_on
from helm_flames.benchmarks.lessons import Example, Lesson, public_examples
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.light.card import Card, hash_of_own
from helm_flames.judging.light.folder import CARD_FILE, KIND
from helm_flames.judging.light.judge import SCORER
from helm_flames.labels.giving import no_scale_to_label
from helm_flames.outputs import replacing_folder
from helm_flames.providers.local.encoder import DEFAULT_ENCODER, load_encoder, named_encoder
from helm_flames.results.manifest import ExamResult
from helm_flames.results.runs import Run
from helm_flames.running.event_loop import run_to_its_end
from helm_flames.running.exam import Examiner
from helm_flames.running.judges import open_judge
from helm_flames.scheduling.session import Session, Settings, exam_mode
from helm_flames.suites.finding import load_suite
from helm_flames.training.examples import labelled_in, merged, verdicts_in
from helm_flames.training.scorers import train_scorer
from helm_flames.trials.rows import LabelColumn

_VERDICTS = "verdicts:"
_PUBLIC = "public"


@dataclass(frozen=True)
class Trained:
    judge: str
    """Its name."""
    card: Card
    exam: ExamResult


def train(
    description: str, on: Sequence[str], out: Path, encoder: str | None, label_column: LabelColumn, output_path: Path
) -> Trained:
    if "+" in str(out):
        raise HelmFlamesError(f"A judge's name cannot hold +, which joins a panel. Name another folder than {out}.")
    name, arguments = split_entry(description)
    entry = make_entry(name, {**arguments, "judge": f"{SCORER}{out}"})
    if not entry.benchmark.needs_judge:
        raise no_scale_to_label(entry.benchmark)
    if entry.benchmark.path_options:  # Its files define it.
        entry = load_task(entry).entry
    sets = _Sets(entry, description, label_column, output_path)
    for each in dict.fromkeys(on):
        sets.add(each)
    examples = merged(entry.benchmark, sets.labels, sets.verdicts, sets.public)
    task = task_on(entry, [each.item for each in examples])
    _require_these_rubrics(sets.runs, task)
    lesson = Lesson(entry.benchmark, examples, [entry.benchmark.name], hash_of_own(task.rubrics))
    with replacing_folder(out, CARD_FILE, KIND) as folder:
        scorer = train_scorer([lesson], load_encoder(encoder or named_encoder() or DEFAULT_ENCODER))
        scorer.write(folder)
    return Trained(str(entry.judge), scorer.card, run_to_its_end(take_exam(task)))


class _Sets:
    def __init__(self, entry: Entry, description: str, label_column: LabelColumn, output_path: Path) -> None:
        self._benchmark = entry.benchmark
        self._description = description
        self._label_column = label_column
        self._output_path = output_path
        self.labels: list[Example] = []
        self.verdicts: list[Example] = []
        self.public: list[Example] = []
        self.runs: list[Run] = []

    def add(self, name: str) -> None:
        if name == _PUBLIC and not Path(name).is_file():
            self.public = public_examples(self._benchmark)
        elif name.startswith(_VERDICTS):
            for run in self._of_the_benchmark(load_suite(name.removeprefix(_VERDICTS), self._output_path), name):
                self.verdicts += verdicts_in(run)
                self.labels += labelled_in(run)
        elif names_runs(name):
            for run in self._of_the_benchmark(labelled_runs(name, self._output_path), f"{name} with labels"):
                self.labels += labelled_in(run)
        else:
            found = find_set([name], [self._description], self._label_column, self._output_path)
            source = found.public.title if found.public else found.names[0]
            rows = found.labelled.rows
            self.labels += [
                Example(each.item, each.answer, each.label, each.is_binary, source, each.model) for each in rows
            ]

    def _of_the_benchmark(self, runs: Sequence[Run], where: str) -> list[Run]:
        benchmark = self._benchmark
        chosen = [run for run in runs if run.benchmark == benchmark.name]
        if not chosen:
            raise HelmFlamesError(f"No run of {where} is one of {benchmark.name}.")
        for run in chosen:
            if run.definition.scale.scores != benchmark.scale.scores:
                raise HelmFlamesError(f"{run.name} has another scale than {self._description} has now.")
        self.runs += chosen
        return chosen


def _require_these_rubrics(runs: Sequence[Run], task: Task) -> None:
    """A scorer reads no rubric. It takes after those under which its labels were given."""
    for run in runs:
        if (task.rubrics.are_users_own or "rubrics" in run.entry.paths) and run.manifest.rubrics != task.rubrics.digest:
            raise HelmFlamesError(f"{run.name} was graded under other rubrics. Give --benchmark the entry that it ran.")


async def take_exam(task: Task) -> ExamResult:
    """For a judge that brings its own model."""
    settings = Settings(journal=None, exam=exam_mode()).despite_a_failed_exam()
    async with Session(settings, connect=lambda name, url: []) as session:
        return await Examiner(session).admit(task, await open_judge(session, str(task.entry.judge)))
