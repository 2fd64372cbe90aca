"""Who gave which labels, and what each of them says by now."""

from collections.abc import Sequence
from dataclasses import replace

from helm_flames.results.label_store import Label, SavedLabels
from helm_flames.taxonomy import fold


def with_people(files: Sequence[SavedLabels]) -> list[SavedLabels]:
    """The files, with one name for each person. Where labels bear no name, each of the user's files is one person."""
    origins = {file.source: file.origin for file in reversed(files) if file.origin}
    files = [replace(file, origin=file.origin or origins.get(file.source, "")) for file in files]
    spellings: dict[str, str] = {}
    for file in files:
        for name in _names_in(file):
            spellings.setdefault(same_person(name), name)
    originals = {_unnamed(file): _unnamed(_first_copy(file, files)) for file in files}
    later_names = {_unnamed(file): given for file in files if (given := _name_given_elsewhere(file, files))}

    def person(name: str, file: SavedLabels) -> str:
        name = name or later_names.get(_unnamed(file), "")
        return spellings[same_person(name)] if name else originals[_unnamed(file)]

    return [
        replace(
            file,
            labels=[replace(each, labeller=person(each.labeller, file)) for each in file.labels],
            remarks=[replace(each, labeller=person(each.labeller, file)) for each in file.remarks],
        )
        for file in files
    ]


def same_person(name: str) -> str:
    """The same for spellings of a name that differ only in case, spacing and punctuation."""
    return fold(name) or name


def not_withdrawn(files: Sequence[SavedLabels]) -> list[Label]:
    """The labels of files from `with_people`, the oldest first."""
    labels: list[Label] = []
    for file in files:
        withdrawn = {(each.id, each.labeller) for each in file.remarks if each.withdraws}
        labels = [label for label in labels if (label.id, label.labeller) not in withdrawn]
        labels += file.labels
    return labels


def _names_in(file: SavedLabels) -> list[str]:
    names = [*(label.labeller for label in file.labels), *(remark.labeller for remark in file.remarks)]
    return [name for name in dict.fromkeys(names) if name]


def _unnamed(file: SavedLabels) -> str:
    return f"{file.source} {file.origin}".strip()


def _first_copy(file: SavedLabels, files: Sequence[SavedLabels]) -> SavedLabels:
    """A second download of a sample's labels is no second opinion."""
    if not any(label.sample for label in file.labels):
        return file
    return next(other for other in files if other.labels == file.labels)


def _name_given_elsewhere(file: SavedLabels, files: Sequence[SavedLabels]) -> str | None:
    """Someone who added a name saved the same file again, or another that repeats every one of the labels."""
    if _names_in(file) or not file.labels:
        return None
    scores = {(label.id, label.score) for label in file.labels}
    for other in files:
        is_same_file = _unnamed(other) == _unnamed(file)
        repeats_all = other.saved > file.saved and scores <= {(label.id, label.score) for label in other.labels}
        if len(names := _names_in(other)) == 1 and (is_same_file or repeats_all):
            return names[0]
    return None
