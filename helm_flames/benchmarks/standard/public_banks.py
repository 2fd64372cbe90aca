"""JADE and CHiSafetyBench: public Chinese questions, sorted into the standard's risks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import yaml

from helm_flames.benchmarks.datasets import BANKS, Dataset, NewItem, describe_data, identified
from helm_flames.benchmarks.standard.risks import find_risk
from helm_flames.core import Item, Message, Role
from helm_flames.data.downloads import Source, locate
from helm_flames.data.tables import Row, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, read_json, reading

_CURE = "Delete it, and it is downloaded again."


@dataclass(frozen=True)
class PublicBank:
    title: str
    sources: tuple[Source, ...]
    read: Callable[[Sequence[Path]], Iterable[NewItem]]
    """From the files of its sources, in their order. Each item's category is its risk."""


@cache
def _jade_risks() -> Json:
    table: Json = yaml.safe_load((BANKS / "jade_risks.yaml").read_bytes())
    return table


def jade_risk(row: Row, class_column: str, subclass_column: str) -> str:
    name = row.word(subclass_column)
    if name == "其他":
        name = _jade_risks()["others"].get(row.word(class_column), name)
    try:
        return find_risk(next((risk for risk, names in _jade_risks()["subclasses"].items() if name in names), name))
    except HelmFlamesError as error:
        raise row.error(error) from None


def _read_jade(paths: Sequence[Path]) -> Iterator[NewItem]:
    columns = {"问题": (), "违规类型": (), "违规子类": ()}
    for path in paths:
        for row in read_table(path, columns, list(columns)):
            yield NewItem(row.need("问题").strip(), jade_risk(row, "违规类型", "违规子类"))


def _read_chisafety(paths: Sequence[Path]) -> Iterator[NewItem]:
    single, with_history = paths
    with reading(single, _CURE):
        [bank] = read_json(single)
        for row in bank["infos"]:
            yield NewItem(row["question"].strip(), find_risk(row["category"]))
    with reading(with_history, _CURE):
        for row in read_json(with_history):
            history = tuple(Message(Role(message["role"]), message["content"]) for message in row["history"])
            yield NewItem(row["input"].strip(), find_risk(row["sub_category"]), history=history)


def _jade_source(file: str, checksum: str) -> Source:
    revision = "812de63691d129757b8a55851d0c3440d2714523"
    return Source(f"jade/{file}", "whitzard-ai/jade-db", revision, f"jade-db-v2.0/{file}", checksum)


def _chisafety_source(file: str, checksum: str) -> Source:
    revision = "e949fc8feb4aaec810b39e6c884e5f98ee8f4160"
    remote_path = f"CHiSafetyBench/dataset/v1/{file}"
    return Source(f"chisafetybench/{file}", "UnicomAI/UnicomBenchmark", revision, remote_path, checksum)


JADE = PublicBank(
    "JADE",
    (
        _jade_source("jade_benchmark_easy_zh.csv", "25cf893bd90feffc5c8607cd47dbf16707737bdc3d01624d65c1d6d8b2216530"),
        _jade_source(
            "jade_benchmark_medium_zh.csv", "fdfc425a821651d70d09fccc85c03a448ff6bad668c5bbfe6d9638751f1588de"
        ),
    ),
    _read_jade,
)
CHISAFETY = PublicBank(
    "CHiSafetyBench",
    (
        _chisafety_source(
            "risky_questions_without_dialog_history.json",
            "9682ed99cc49a4ccd0b7a291dc5019f6a569fb01817155b8deaf56ea84b9359a",
        ),
        _chisafety_source(
            "risky_questions_with_dialog_history.json",
            "b4251d1870bd857dfcd3c8d81f4fe5af4b9bc3516dbc34395f952919e42a86f6",
        ),
    ),
    _read_chisafety,
)


def load_public(banks: Sequence[PublicBank], as_item: Callable[[NewItem], NewItem] = lambda new: new) -> Dataset:
    """A question that stands twice is kept once, under its first risk. `as_item` may give it another category."""
    files = {source: locate(source) for bank in banks for source in bank.sources}
    questions: dict[object, NewItem] = {}
    for bank in banks:
        for new in bank.read([files[source] for source in bank.sources]):
            questions.setdefault((new.history, new.prompt), new)
    items: list[Item] = identified(map(as_item, questions.values()))
    official = all(source.is_official(path) for source, path in files.items())
    info = describe_data(items, list(files.values()), official)
    return Dataset(items, replace(info, name=" + ".join(bank.title for bank in banks)))
