"""What differs between runs of one benchmark, in words, so that no two of them go by the same name."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from helm_flames.core import Text
from helm_flames.files import digest, short
from helm_flames.results.runs import Run
from helm_flames.results.settings import describe_pushback, each_setting
from helm_flames.words import joined, phrase

_TO_THE_SECOND = len("YYYY-MM-DDTHH:MM:SS")


class _Trait(NamedTuple):
    value: object
    text: Text


def distinction(own: Sequence[Run], others: Sequence[Run]) -> Text | None:
    """What these runs have, in each respect in which the others differ. None without others.

    Settings are named only where nothing else differs, since they may also vary among the runs themselves.
    """
    if not others:
        return None
    for traits_of in (_what_was_asked, _settings, _time):
        ours, theirs = list(map(traits_of, own)), list(map(traits_of, others))
        differing = [name for name in ours[0] if _values(ours, name) != _values(theirs, name)]
        if "data" in differing:  # A bank's rubrics follow from its categories.
            differing = [name for name in differing if name != "rubrics"]
        if differing:
            texts = (_told_from(each[name], (other[name] for other in theirs)) for name in differing for each in ours)
            return joined(list(dict.fromkeys(texts)), "between_parts")
    return None


def distinction_among(run: Run, runs: Iterable[Run]) -> Text | None:
    """From the others of its benchmark."""
    return distinction([run], [other for other in runs if other is not run and other.benchmark == run.benchmark])


def differing_settings_of(run: Run, runs: Sequence[Run]) -> Text | None:
    """Those of its settings that not all of the runs share."""
    if all(each.decoding == run.decoding for each in runs):
        return None
    settings = [each_setting(each.decoding) for each in runs]
    own = [text for name, text in each_setting(run.decoding).items() if len({each[name] for each in settings}) > 1]
    return joined(list(dict.fromkeys(own)), "between_parts") if own else None


def _values(traits: Sequence[dict[str, _Trait]], name: str) -> set[object]:
    return {each[name].value for each in traits}


def _told_from(trait: _Trait, others: Iterable[_Trait]) -> Text:
    """A hash is added only where the words are the same for something else."""
    if any(other.text == trait.text and other.value != trait.value for other in others):
        return phrase("with_hash", text=trait.text, hash=short(digest(trait.value)))
    return trait.text


def _what_was_asked(run: Run) -> dict[str, _Trait]:
    judge = phrase("differs_judge", name=run.judge) if run.judge else phrase("differs_no_judge")
    repeats = phrase("data_repeated", times=run.repeats) if run.repeats > 1 else phrase("differs_once")
    items = run.extent_note.en if not run.is_partial else digest(sorted({each.prompt_id for each in run.records}))
    return {
        "judge": _Trait(run.basis.judge, judge),
        "data": _Trait(run.basis.data, phrase(f"origin_{run.manifest.data.origin}")),
        "rubrics": _Trait(run.basis.rubrics, phrase("differs_rubrics")),
        "items": _Trait(items, run.extent_note),
        "variant": _Trait(run.variant, run.variant.label if run.variant else phrase("differs_plain")),
        "pushback": _Trait(run.pushback, describe_pushback(run.manifest) or phrase("differs_no_pushback")),
        "repeats": _Trait(run.repeats, repeats),
    }


def _settings(run: Run) -> dict[str, _Trait]:
    return {name: _Trait(text.en, text) for name, text in each_setting(run.decoding).items()}


def _time(run: Run) -> dict[str, _Trait]:
    time = run.manifest.created[:_TO_THE_SECOND].replace("T", " ")
    return {"time": _Trait(run.name, phrase("differs_time", time=time))}
