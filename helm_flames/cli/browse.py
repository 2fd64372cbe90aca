import contextlib
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o


def browse(
    baseline: Annotated[
        str | None, Option(help="Show its answers side by side: MODEL, SUITE:MODEL, SUITE or previous.")
    ] = None,
    port: o.Port = 0,
    lang: o.Language = "en",
    labeller: Annotated[str, Option(help="Your name, for overrulings. The page asks for it otherwise.")] = "",
    show_withheld: o.ShowWithheld = False,
    model: o.OneModel = None,
    benchmark: o.OneBenchmark = None,
    judge: o.JudgeFilter = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
) -> None:
    """Read a suite's answers in a local web page, and overrule verdicts."""
    import asyncio

    from helm_flames.cli import common
    from helm_flames.cli.baselines import find_baselines
    from helm_flames.cli.views import announce_page
    from helm_flames.reports.browser.catalogue import Catalogue
    from helm_flames.reports.browser.server import Browser
    from helm_flames.suites.finding import load_suite, named, narrowed

    def load() -> Catalogue:
        runs = narrowed(named(load_suite(suite, output_path, with_text=True), model), benchmark, judge)
        return Catalogue(*find_baselines(runs, baseline, suite, output_path), show_withheld)

    browser = Browser(load, suite, common.checked_language(lang), labeller)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(browser.serve(port, announce_page))
