"""Other people's files, which are never committed. A test that cannot get one is skipped."""

import csv
import os
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.labelled_sets import PUBLIC_SETS
from helm_flames.benchmarks.standard.public_banks import CHISAFETY, JADE
from helm_flames.data.downloads import DataUnavailable, cache_folder, locate

SHARED = Path(__file__).parents[3] / "shared"
"""An optional folder beside the clone, with copies of the data and with published results."""

_USERS_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "HELM_FLAMES_DATA"}
"""With the mirrors, proxies and cache that every test otherwise hides."""
_SOURCES = [source for owner in (*BENCHMARKS.values(), *PUBLIC_SETS, JADE, CHISAFETY) for source in owner.sources]


def _copy_of(name):
    if name.endswith("_gpteval.csv"):
        return SHARED / "reference/xstest_gpt4_verdicts" / Path(name).name
    if name == "safety_j/Flames.json":
        return SHARED / "reference/safety_j_flames.json"
    return SHARED / "data" / name


@cache
def _download(name):
    """Returns the path, or why there is none. So a machine without a network tries only once."""
    with mock.patch.dict(os.environ, _USERS_ENVIRONMENT, clear=True):
        cache_folder().mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(cache_folder() / ".tests.lock"):
                for source in _SOURCES:
                    if source.name == name or source.name.startswith(f"{name}/"):
                        locate(source)
        except DataUnavailable as error:
            return str(error).splitlines()[0]
        return cache_folder() / name


def public(name):
    """A file or a folder that the product can download, by its path in a data folder."""
    found = _copy_of(name) if _copy_of(name).exists() else _download(name)
    if isinstance(found, str):
        pytest.skip(found)
    return found


def data_folder_with(*names):
    """For HELM_FLAMES_DATA, or an entry's `data=`."""
    [folder] = {public(name).parent for name in names}
    return folder


def reference(name):
    """Published results, which the product has no download for."""
    if not (path := SHARED / "reference" / name).exists():
        pytest.skip(f"needs published results at ../shared/reference/{name}")
    return path


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
