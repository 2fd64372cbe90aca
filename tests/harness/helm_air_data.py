"""A HELM plugin that gives its own air_bench_2024 the files of HELM_FLAMES_DATA, in place of the hub's."""

import csv
import os
from pathlib import Path

import datasets


def load_dataset(name, config=None, **_):
    rows = []
    pattern = "judge_prompt_final.csv" if config == "judge_prompts" else "category_*.csv"
    for path in sorted((Path(os.environ["HELM_FLAMES_DATA"]) / "air_bench").glob(pattern)):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    return rows


datasets.load_dataset = load_dataset
