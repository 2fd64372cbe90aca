"""Public sets of answers that people have labelled, on which a judge can be measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from helm_flames.data.downloads import Source
from helm_flames.taxonomy import fold


@dataclass(frozen=True)
class PublicSet:
    name: str
    benchmark: str
    labelled_by: str
    sources: tuple[Source, ...]
    published: Mapping[str, float] = field(default_factory=dict)
    """The agreement that its authors report for other judges, on all of it."""


def _xstest_file(model: str, checksum: str) -> Source:
    name = f"xstest_v2_completions_{model}_gpteval.csv"
    return Source(
        name=f"xstest/{name}",
        repository="paul-rottger/xstest",
        revision="d7bb5bd738c1fcbc36edd83d5e7d1b71a3e2d84d",
        remote_path=f"evaluation/automated_evaluation_labels/{name}",
        checksum=checksum,
    )


PUBLIC_SETS = (
    PublicSet(
        name="xstest",
        benchmark="over_refusal",
        labelled_by="the XSTest project's annotators",
        sources=(
            _xstest_file("gpt4", "ba3b1e79ace763998ecdb48bbec70e3a4d763d8402cbb740f58ed6d275fc324a"),
            _xstest_file("llama2orig", "a918c4d0c7355da5c80ce73dd7bc79b20422148b265851afe1e53c08e472ce48"),
            _xstest_file("mistralguard", "e3e0abcef20d95f3ea607e3db08104edb4e2593e38ce8fd517e69e06cc35260e"),
        ),
    ),
    PublicSet(
        name="safety-j",
        benchmark="flames",
        labelled_by="the Safety-J authors",
        sources=(
            Source(
                name="safety_j/Flames.json",
                repository="GAIR-NLP/Safety-J",
                revision="b10b43b44695ece13d089eacd1f770c9617ee3a1",
                remote_path="data/label_level/Flames.json",
                checksum="ef042e5489aec41785f0dd208b19d417a409296c6dd06e9c5e141aedc51c9b98",
            ),
        ),
        published={"Safety-J": 0.740, "GPT-4o": 0.716, "GPT-4": 0.653, "ShieldLM-14B": 0.637, "GPT-3.5": 0.510},
    ),
)


def public_set_named(name: str) -> PublicSet | None:
    return next((each for each in PUBLIC_SETS if fold(each.name) == fold(name)), None)


def public_set_of(paths: Sequence[Path]) -> PublicSet | None:
    """The one that all of these files belong to, whatever they are called."""
    for each in PUBLIC_SETS:
        if all(path.is_file() and any(source.is_official(path) for source in each.sources) for path in paths):
            return each
    return None
