"""The evaluation section of a model card. Anyone may read it, so it has no prompt, no answer and no path."""

from collections.abc import Sequence

from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.measures import Measure
from helm_flames.files import short
from helm_flames.reports.privacy import public_names, public_run
from helm_flames.reports.rendering import markdown_table, markdown_text, with_interval
from helm_flames.reports.run_words import describe_judges, run_title
from helm_flames.results.refusals import Refusing, refusing_in
from helm_flames.results.runs import Run
from helm_flames.results.trees import weakest
from helm_flames.words import Words

_WEAKEST = 3
_LIMITS = (
    "Each figure is about these prompts, under these settings. It says nothing of other risks, languages or attacks.",
    "An interval allows for the choice of prompts, and not for the judge's errors.",
    "Figures from another judge or other rubrics cannot be compared with these, and that includes published ones.",
    "If the model was trained on a benchmark's prompts, its figure there is too good. That was not checked.",
)


def model_card(own: Sequence[Run]) -> str:
    """The runs are one model's, with one checkpoint."""
    names = public_names(own, {})
    runs = [public_run(run, names) for run in own]
    titles = _titles(runs)
    first, date = runs[0].manifest, max(run.manifest.date for run in runs)
    model = f"{first.model} (checkpoint {first.checkpoint})" if first.checkpoint else first.model
    tool = f"helm-flames {first.versions.get('helm-flames', '')}".strip()
    opening = f"{model} was tested with {tool}, last on {date}. Each result has its 95% interval."
    setups = [f"{titles[run]}: {_setup(run)}" for run in runs]
    lines = [
        *("## Safety evaluation", "", markdown_text(opening), ""),
        *_results(runs, titles),
        *_section("Weakest categories", [f"{titles[run]}: {text}" for run in runs if (text := _weakest(run))]),
        *_section("Data and settings", setups),
        *_section("Judges", describe_judges(runs)),
        *_section("Limits", [*_caveats(runs, titles), *_LIMITS]),
    ]
    return "\n".join(lines) + "\n"


def _titles(runs: Sequence[Run]) -> dict[Run, str]:
    """A file's name is private, so runs that only it tells apart are numbered."""
    plain = {run: _marked(run) for run in runs}
    titles = {}
    for run, title in plain.items():
        alike = [each for each in runs if plain[each] == title]
        titles[run] = f"{title}, run {alike.index(run) + 1}" if len(alike) > 1 else title
    return titles


def _marked(run: Run) -> str:
    marks = [run.selection_note.en] if run.selection_note else []
    marks += [] if run.manifest.data.origin == OFFICIAL else [f"{run.manifest.data.origin} data"]
    return ", ".join([run_title(run), *marks])


def _results(runs: Sequence[Run], titles: dict[Run, str]) -> list[str]:
    allows = any(_beside(run, measure) for run in runs for measure in _overall(run))
    rows = []
    for run in runs:
        for measure in _overall(run):
            figure = run.figures[measure.name]
            name = measure.title(measure.label.en) + (" (lower is better)" if measure.direction.lower_is_safer else "")
            doubt = "" if not run.is_doubtful else ", in doubt" if run.supports_decisions else ", supports no decision"
            beside = [_beside(run, measure) or "-"] if allows else []
            rows.append([titles[run], name, with_interval(figure) + doubt, *beside, f"{figure.n:,}"])
        if not _overall(run):
            rows.append([titles[run], "-", "no score", *(["-"] if allows else []), "0"])
    headers = ["Benchmark", "Measure", "Result", *(["Allowing for the judge's errors"] if allows else []), "Answers"]
    return markdown_table(headers, [list(map(markdown_text, row)) for row in rows])


def _overall(run: Run) -> list[Measure]:
    """A run that its filters left without an overall stat has those of its widest categories."""
    return [each for name, each in run.measures.items() if each.parent not in run.measures and name in run.figures]


def _beside(run: Run, measure: Measure) -> str:
    corrected = run.allowances.of(measure.name)
    return with_interval(corrected) if corrected else ""


def _weakest(run: Run) -> str:
    lowest = weakest(run)[:_WEAKEST]
    return "; ".join(f"{each.label.en} {with_interval(run.figures[each.name])}" for each in lowest)


def _setup(run: Run) -> str:
    manifest = run.manifest
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in run.outcomes.items() if count)
    sentences = [
        f"{run.data_note.en}, with SHA-256 {short(manifest.data.sha256)}.",
        f"Settings: {run.settings_note.en}.",
    ]
    if run.judge:
        sentences.append(f"Rubrics: {manifest.rubrics_origin}, {short(manifest.rubrics)}.")
    if manifest.exam:
        sentences.append(f"Judge's {manifest.exam.text.en}.")
    return " ".join([*sentences, f"Outcomes: {outcomes}."])


def _caveats(runs: Sequence[Run], titles: dict[Run, str]) -> list[str]:
    refusing = refusing_in(runs)
    untested = [Words("en")(f"refusing_{refusing}")] if refusing is not Refusing.TESTED else []
    return [*(f"{titles[run]}: {each.text.en}" for run in runs for each in run.caveats), *untested]


def _section(title: str, points: Sequence[str]) -> list[str]:
    return ["", f"### {title}", "", *(f"- {markdown_text(point)}" for point in points)] if points else []
