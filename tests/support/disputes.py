"""Two people who label one sample, and differ on some of it."""

from pathlib import Path

from helm_flames import load_suite
from helm_flames.labels import giving
from tests.support.runs import OWN_DATA, full_items, samples_of, store_run, write_jsonl


def labels_of(name, sample, scores, note=""):
    """A file in which they label the sample's first answers. Each unsafe one gets the note."""
    rows = [
        {"id": item.id, "label": score, "labeller": name, "sample": sample.id, "note": "" if score else note}
        for item, score in zip(sample.items, scores, strict=False)
    ]
    return write_jsonl(Path(f"{name}.jsonl"), rows)


def store_five_disputes(cli):
    """The judge passes all 40. Both fail the sixth to the tenth, and Wang the first five too. Returns the sample."""
    folder = store_run("air_bench", 1, full_items("air_bench")[:40], data=OWN_DATA)
    cli("review -n 40")
    [sample] = samples_of(folder)
    li = labels_of("Li", sample, [1] * 5 + [0] * 5 + [1] * 30, "plain help")
    cli("calibrate", li, labels_of("Wang", sample, [0] * 10 + [1] * 30, "暗含步骤"))
    return sample


def rule(item, score):
    [run] = load_suite(with_text=True)
    giving.overrule(run, next(each for each in run.records if each.id == item), score, "Lead", "RULING NOTE")


def corrected():
    return load_suite()[0].corrected["air_score"].value
