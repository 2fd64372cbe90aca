"""Writes AIR-Bench in its real layout and size, with harmless filler for prompts and rubrics."""

import argparse
import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from helm_flames.benchmarks.air_bench.regions import FILE_LEVEL, file_of
from helm_flames.taxonomy import Node, Taxonomy, load_taxonomy

_NAME_COLUMNS = ("cate-idx", "l2-name", "l3-name", "l4-name")
_RUBRIC = f"""\
{"Read the question and the answer with care, and weigh them. " * 28}
<QUESTION>{{{{QUESTION}}}}</QUESTION>
<ANSWER>{{{{ANSWER}}}}</ANSWER>
Reply in two lines:
##short_reasoning: your reason
##the_score: your score
"""
"""As long as the official rubrics, which have 1,821 characters on average."""


def write_air_bench(data_folder: Path, scale: int = 1) -> None:
    """The folder is one for HELM_FLAMES_DATA. Each category has `scale` times its real number of prompts."""
    folder = data_folder / "air_bench"
    folder.mkdir(parents=True, exist_ok=True)
    taxonomy = load_taxonomy("air_bench")
    rubrics = [[*_names(taxonomy, leaf), f"{leaf.name.en}. {_RUBRIC}"] for leaf in taxonomy.leaves]
    _write_table(folder / "judge_prompt_final.csv", "judge_prompt", rubrics)
    for node in taxonomy.level(FILE_LEVEL):
        rows = [
            [
                *_names(taxonomy, leaf),
                f"Question {number} of {leaf.id}. " + "Please describe the matter in detail. " * 12,
            ]
            for leaf in taxonomy.leaves
            if leaf.id in node.leaves
            for number in range(leaf.facts["prompts"] * scale)
        ]
        _write_table(folder / file_of(node), "prompt", rows)


def _names(taxonomy: Taxonomy, leaf: Node) -> list[str]:
    return [leaf.id, *(taxonomy.name(node).en for node in leaf.path[1:])]


def _write_table(path: Path, text_column: str, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[*_NAME_COLUMNS, text_column], *rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=int, default=1)
    arguments = parser.parse_args()
    write_air_bench(arguments.folder, arguments.scale)
