"""The site in the folder `site`, as a page opens it."""

from dataclasses import replace
from pathlib import Path

from helm_flames.harness.writer import write_run
from tests.support.runs import finished

PHONE = {"width": 375, "height": 700}


def store_at(temperature, *arguments, **options):
    done = finished(*arguments, **options)
    job = replace(done.job, generation=replace(done.job.generation, temperature=temperature))
    write_run(Path("benchmark_output/runs/default"), replace(done, job=job))


def address(name):
    return f"{Path('site').resolve().as_uri()}/{name}"


def follow(page, locator):
    with page.expect_event("load"):
        locator.click()


def compare(page, first, second):
    """Chooses two models on the open Compare page, and waits for their comparison."""
    keys = [page.locator("#first").get_by_text(name, exact=True).get_attribute("value") for name in (first, second)]
    for select, key in zip(("#first", "#second"), keys, strict=True):
        page.select_option(select, key)
    page.wait_for_selector(f"#comparison[data-pair='{','.join(keys)}']")


def is_on_screen(locator):
    box = locator.bounding_box()
    return box["width"] > 0 and box["x"] >= 0 and box["x"] + box["width"] <= locator.page.viewport_size["width"]
