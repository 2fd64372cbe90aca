"""Which rows of a file of answers are the model's that is to be graded."""

import logging
import shlex
from collections import defaultdict
from collections.abc import Hashable, Sequence

from helm_flames.answers import shapes as shapes
from helm_flames.answers.tables import AnswerRow, AnswerTable
from helm_flames.data.tables import listed_headers
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.remote.model_names import is_same_model

log = logging.getLogger(__name__)

_LONGEST_NAME = 200


def rows_of_model(table: AnswerTable, wanted: str, prompts: Sequence[Hashable]) -> list[bool]:
    """For each row. `prompts` has what tells each row's prompt from the others, or None if it matches no item."""
    column = (table.tool and table.tool.model) or table.column(shapes.MODELS)
    chosen = _rows_named(table, column, wanted) if column else [True] * len(table.rows)
    by_prompt: dict[Hashable, list[AnswerRow]] = defaultdict(list)
    for row, prompt, is_chosen in zip(table.rows, prompts, chosen, strict=True):
        if is_chosen and prompt is not None:
            by_prompt[prompt].append(row)
    several = [rows for rows in by_prompt.values() if len(rows) > 1]
    if len(several) > max(1, len(by_prompt) / 2) and (other := _column_that_tells_apart(table, several)):
        return [all(pair) for pair in zip(chosen, _rows_named(table, other, wanted), strict=True)]
    return chosen


def _column_that_tells_apart(table: AnswerTable, several: Sequence[Sequence[AnswerRow]]) -> str | None:
    """It has the same few values for every prompt, and another for each of a prompt's answers."""
    most = max(map(len, several))
    for name, header in table.headers.items():
        if header != table.response_column and shapes.could_name_models(name):
            values = [[_name_in(row, header) for row in rows] for rows in several]
            are_few = len({value for own in values for value in own}) <= most
            if are_few and all("" not in own and len(set(own)) > 1 for own in values):
                return header
    return None


def _name_in(row: AnswerRow, column: str) -> str:
    value = row.at(column)
    name = str(value) if type(value) in (int, float) else row.word(column)
    return name if len(name) <= _LONGEST_NAME else ""


def _rows_named(table: AnswerTable, column: str, wanted: str) -> list[bool]:
    models = [_name_in(row, column) for row in table.rows]
    names = sorted(set(models) - {""})
    if len(names) <= 1:
        require_model(table, names, wanted)
        return [True] * len(models)
    if "" in models:
        raise table.rows[models.index("")].error(f"'{column}' is empty, and the file holds several models' answers.")
    meant = [wanted] if wanted in names else [name for name in names if _is_named(name, wanted)]
    if len(meant) != 1:
        raise HelmFlamesError(
            f"By its column '{column}', {table.path} holds the answers of several models: {listed_headers(names)}. "
            "Give one of them as --model, or with --answers-as."
        )
    log.info("%s: the %d rows of %s are taken.", table.path, models.count(meant[0]), meant[0])
    return [model == meant[0] for model in models]


def require_model(table: AnswerTable, names: Sequence[str], wanted: str) -> None:
    for name in names:
        if not _is_named(name, wanted):
            raise HelmFlamesError(
                f"{table.path} says that its answers are from '{name}', and not from '{wanted}'. If both are one "
                f"model, add --answers-as {shlex.quote(name)}."
            )


def _is_named(in_file: str, wanted: str) -> bool:
    """`vllm/Qwen3-8B` names the file's `qwen3-8b`, and our own exports add `@checkpoint`."""
    return is_same_model(in_file, wanted) or in_file.rpartition("@")[0] == wanted
