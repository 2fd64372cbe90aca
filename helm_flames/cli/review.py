import logging
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from helm_flames.cli import options as o

if TYPE_CHECKING:
    from helm_flames.decisions.regulations.mappings import Regulation
    from helm_flames.labels.files import Sample
    from helm_flames.labels.samples import SoFar
    from helm_flames.results.runs import Run

log = logging.getLogger(__name__)

_DEFAULT_SIZE = 200


def review(
    model: o.OneModel = None,
    benchmark: o.OneBenchmark = None,
    regulation: Annotated[
        str | None, Option(help="Draw the plain random samples of this standard's manual check, as cn-gbt-45654.")
    ] = None,
    sample: Annotated[
        int | None,
        Option("--sample", "-n", min=1, help="How many answers to ask for: 200 of a run, or as the standard says."),
    ] = None,
    split: Annotated[int, Option(min=1, help="Share each sample among this many people. All get a tenth of it.")] = 1,
    seed: Annotated[int, Option(help="Another seed draws another sample.")] = 0,
    out: Annotated[Path, Option(help="The folder for the page and the spreadsheet.")] = Path("review"),
    lang: Annotated[str | None, Option(help="en or zh; by default the standard's language, or en.")] = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
) -> None:
    """Draw a blind sample for people to label. It goes on where they stopped."""
    from helm_flames.cli import common, views
    from helm_flames.decisions.regulations.mapping_files import load_regulation
    from helm_flames.labels.counting import Count
    from helm_flames.labels.giving import labellable, save_sample
    from helm_flames.labels.samples import to_ask
    from helm_flames.labels.store import LabelStore
    from helm_flames.reports.review import write_review
    from helm_flames.suites.finding import load_suite, narrowed, of_model

    runs = labellable(narrowed(of_model(load_suite(suite, output_path), model), benchmark))
    standard = load_regulation(regulation, runs) if regulation else None
    language = common.checked_language(lang or (standard and standard.language) or "en")
    store = LabelStore(output_path)
    so_far = {run: Count(run, store.bearing_on(run)).so_far() for run in runs}
    drawn = _plain(runs, standard, sample, seed) if standard else _stratified(so_far, sample or _DEFAULT_SIZE, seed)
    is_anything_asked = False
    for run, each in drawn:
        asked = to_ask(each.items, so_far[run].labelled_blind if standard else so_far[run].labelled)
        shares = write_review(out, run, each, asked, language, split) if asked else []
        is_anything_asked |= bool(asked)
        save_sample(run, each)
        if known := len(each.items) - len(asked):
            views.say(f"{run.name}: {known} of the drawn answers have a label or a twin, and are not asked for again.")
        for share in shares:
            views.say(f"{run.name}: {share.items} items in {share.page} and {share.sheet}")
        if each.not_shown:
            views.say(f"{run.name}: {len(each.not_shown)} more were drawn, and have no graded answer to label.")
    if not is_anything_asked:
        views.say("No answer is left to label.")
        return
    command = shlex.join(["helm-flames", "calibrate", "FILE", "-o", str(output_path)])
    views.say(
        f"Give each person a {'part' if split > 1 else 'copy'}. "
        "The page asks who is labelling; in the sheet, write that under 'labeller' (标注人)."
    )
    views.say(f"Label them in either, then give the saved file to: {command}")


def _stratified(runs: Mapping["Run", "SoFar"], size: int, seed: int) -> Iterator[tuple["Run", "Sample"]]:
    from helm_flames.labels.samples import draw_sample
    from helm_flames.results.extents import pools_of

    if any(pools_of(run) for run in runs):
        log.warning("These samples measure the judge. For a standard's manual check, add --regulation cn-gbt-45654.")
    for run, so_far in runs.items():
        if sample := draw_sample(run, size, seed, so_far):
            yield run, sample


def _plain(
    runs: Sequence["Run"], standard: "Regulation", size: int | None, seed: int
) -> Iterator[tuple["Run", "Sample"]]:
    from helm_flames.core import Outcome
    from helm_flames.decisions.regulations.manual_checks import banks_to_check, sample_sizes
    from helm_flames.labels.samples import draw_plain_sample
    from helm_flames.results.extents import bank_categories

    demanded = sample_sizes(standard)
    banks = banks_to_check(runs, demanded)
    for pool in demanded:
        if not any(pool in pools for pools in banks.values()):
            log.warning("No Chinese %s bank is among these runs, so it gets no sample.", pool)
    for run, pools in banks.items():
        if not run.outcomes[Outcome.GRADED]:
            log.warning("%s has no graded answer, so it gets no sample. See step 2 of docs/filing.md.", run.name)
            continue
        sample = draw_plain_sample(run, {pool: size or least for pool, least in pools.items()}, seed)
        drawn = {*(item.id for item in sample.items), *sample.not_shown}
        for pool, least in pools.items():
            categories = bank_categories(run, pool)
            count = sum(record.id in drawn for record in run.records if record.category in categories)
            if count < least:
                log.warning("%s: %d %s questions are drawn, and the standard demands %d.", run.name, count, pool, least)
        if run.tally.unscored:
            log.warning(
                "%s: %d items have no score, and count as failures. Run it again first.", run.name, run.tally.unscored
            )
        yield run, sample
