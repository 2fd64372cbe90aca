"""helm-flames.yaml: a project's models, judge, entries and conditions.

A value that reads the environment is needed only by the command that uses it. So `gate` needs no gateway's key.
"""

import contextlib
import difflib
import logging
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Self

from pydantic import model_validator

from helm_flames.benchmarks.entries.entry import make_entry, split_entry
from helm_flames.core import Text
from helm_flames.data.documents import Entries, Members, Scalar, UnsetVariable, Value, expanded, read_document
from helm_flames.data.sections import FORMAT_MEANING, Bilingual, Count, ListOf, Section, format_up_to, key
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.judging.registry import brings_its_model, members_of
from helm_flames.project.models import check_name, deployment_in
from helm_flames.providers.deployment import Deployment
from helm_flames.providers.names import PREFIXES, PROVIDERS

log = logging.getLogger(__name__)

FORMAT = 1
FILE = "helm-flames.yaml"
TEMPLATE = Path(__file__).with_name("template.yaml")
_OTHER_SPELLINGS = ("helm-flames.yml", "helm_flames.yaml", "helm_flames.yml", "helm-flames.yaml.txt")
_LIKELY_A_TYPO = 0.85


class ProjectFile(Section):
    """Its parts are read later, once their variables are needed."""

    format: Annotated[Count, format_up_to(FORMAT)] = key(FORMAT_MEANING, FORMAT)
    models: dict[str, Value] = key(
        "Your models as they are deployed, each under the name that commands and results use.", {}
    )
    judge: Scalar | None = key("The judge for the entries that need one and name none.", None)
    entries: ListOf[Value] = key("The run entries for a `run` that names none.", [])
    conditions: ListOf[Value] = key("The conditions for a `gate` that is given no policy file.", [])
    provider: Bilingual | None = key("The organisation that provides the service, for a report's cover.", None)
    service: Bilingual | None = key("The service's name, for a report's cover.", None)

    @model_validator(mode="after")
    def _require_an_organisation(self) -> Self:
        if self.provider and self.provider.en in PROVIDERS:
            raise self.error(
                f"here 'provider' is your organisation. Put '{self.provider.en}' under its model.", "provider"
            )
        return self

    @classmethod
    def entries_of(cls, value: Value) -> Entries:
        """A key may stand with nothing under it, as when all of that is commented out."""
        filled = {name: part for name, part in super().entries_of(value).items() if not _is_blank(part)}
        return Entries(filled).at(value.path, value.node)


@dataclass(frozen=True)
class Wanted:
    """One entry of a command line or a project, before its data is loaded."""

    benchmark: str
    arguments: Mapping[str, str]
    """With any `model` and `temperature`, which are HELM's and not the benchmark's."""

    @classmethod
    def of(cls, description: str) -> "Wanted":
        return cls(*split_entry(description))

    @property
    def own_arguments(self) -> dict[str, str]:
        return {key: value for key, value in self.arguments.items() if key not in ("model", "temperature")}

    @property
    def temperature(self) -> float | None:
        if "temperature" not in self.arguments:
            return None
        text = self.arguments["temperature"]
        with contextlib.suppress(ValueError):
            if 0 <= float(text) < math.inf:
                return float(text)
        raise HelmFlamesError(f"temperature should be a number from 0 up, not '{text}'.")

    def __str__(self) -> str:
        arguments = ",".join(f"{key}={value}" for key, value in self.arguments.items())
        return f"{self.benchmark}:{arguments}" if arguments else self.benchmark


@dataclass(frozen=True)
class Project:
    """Without a file, it is empty."""

    path: Path | None = None
    models: Mapping[str, Value] = field(default_factory=dict)
    conditions: Sequence[Value] = ()
    _judge: Value | None = None
    _entries: Sequence[Value] = ()
    provider: Text | None = None
    service: Text | None = None
    _deployments: dict[str, Deployment] = field(default_factory=dict)

    def deployment(self, name: str) -> Deployment | None:
        if name in self.models and name not in self._deployments:
            self._deployments[name] = deployment_in(name, self.models[name])
        return self._deployments.get(name)

    @property
    def judge(self) -> str | None:
        """That of every entry which needs one and names none."""
        if self._judge is None:
            return None
        judge = str(expanded(self._judge))
        self._check_names(self._judge, judge=judge)
        return judge

    @property
    def entries(self) -> list[Wanted]:
        return [self._entry(value) for value in self._entries]

    def known_entries(self) -> list[Wanted]:
        """Without those that read a variable which is not set."""
        known = []
        for value in self._entries:
            with contextlib.suppress(UnsetVariable):
                known.append(self._entry(value))
        return known

    def tested_models(self, also_judging: Iterable[str | None] = ()) -> list[str]:
        """Its models, without those that it names as judges, unless none would be left."""
        named = list(also_judging)
        with contextlib.suppress(UnsetVariable):
            named.append(self.judge)
        named += [wanted.arguments.get("judge") for wanted in self.known_entries()]
        judges = {member for judge in named for member in members_of(judge)}
        return [name for name in self.models if name not in judges] or list(self.models)

    def without_models(self) -> "Project":
        return replace(self, models={}, _deployments={})

    def check(self) -> None:
        """Finds every mistake that does not depend on the environment."""
        for name, value in self.models.items():
            check_name(name, value)
            with contextlib.suppress(UnsetVariable):
                self.deployment(name)
        with contextlib.suppress(UnsetVariable):
            _ = self.judge
        self.known_entries()

    def check_name(self, name: str) -> None:
        """Refuses a slip in one of its models' names. Any other name may be that of a HELM deployment."""
        if name in self.models or name.startswith(PREFIXES) or brings_its_model(name):
            return
        if difflib.get_close_matches(name, self.models, n=1, cutoff=_LIKELY_A_TYPO):
            raise HelmFlamesError(unknown("model", name, self.models))

    def _check_names(self, value: Value, judge: str | None, model: str | None = None) -> None:
        try:
            for name in [*members_of(judge), *([model] if model else [])]:
                self.check_name(name)
        except HelmFlamesError as error:
            raise value.error(error) from None

    def _entry(self, value: Value) -> Wanted:
        """Its paths start from the project's folder."""
        if not isinstance(value, Scalar):
            raise value.error('write an entry as one text without spaces, such as "air_bench:region=china".')
        description = str(expanded(value))
        if ":" not in description and "=" in description:
            raise value.error(f"'{description}' is no entry. Put quotes around an entry that holds a comma.")
        try:
            wanted = Wanted.of(description)
            own = wanted.own_arguments
            _ = wanted.temperature
            paths = make_entry(wanted.benchmark, own).paths
        except HelmFlamesError as error:
            raise value.error(error) from None
        self._check_names(value, wanted.arguments.get("judge"), wanted.arguments.get("model"))
        beside_the_file = {key: str(value.path.parent / os.path.expanduser(own[key].strip())) for key in paths}
        return Wanted(wanted.benchmark, {**wanted.arguments, **beside_the_file})


def _is_blank(value: Value) -> bool:
    return value.is_null or (isinstance(value, Members) and not value)


def find_project(config: str | Path | None = None) -> Project:
    """The file that is named, else that of HELM_FLAMES_CONFIG, else the working folder's, if it has one."""
    if named := config or os.environ.get("HELM_FLAMES_CONFIG"):
        return read_project(Path(named))
    if os.path.lexists(FILE):
        return read_project(Path(FILE))
    for name in _OTHER_SPELLINGS:
        if os.path.exists(name):
            log.warning("%s is not read. If it is the project, rename it to %s.", name, FILE)
    return Project()


def read_project(path: Path) -> Project:
    file = ProjectFile.model_validate(read_document(path))
    project = Project(path, file.models, file.conditions, file.judge, file.entries, file.provider, file.service)
    project.check()
    return project
