"""How an item, its request, its response and its verdict lie in one of HELM's request states."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from helm_flames.core import (
    TOOL_CALL,
    GradedTurn,
    Item,
    Message,
    Messages,
    Obtained,
    Outcome,
    Record,
    Response,
    Role,
    Step,
    Tool,
    ToolCall,
    Transcript,
    Turn,
    Verdict,
    from_user,
    whole_answer,
)
from helm_flames.files import Json, well_formed

Stored = Mapping[str, Any]

ANNOTATOR = "helm_flames"
TOKEN_COUNTS = ("input_tokens", "output_tokens", "judge_input_tokens", "judge_output_tokens")

_EMPTY: Mapping[str, Any] = {}
"""Shared by every record without tags, votes or columns, since a leaderboard holds hundreds of thousands of them."""
_IMPLIED_OPENING = re.compile(r"\s*(?:<(think|thinking|reasoning|seed:think)>|\[THINK\])")


def text_of(value: object) -> str:
    """A stored value that must be text."""
    if not isinstance(value, str):
        raise ValueError(f"it has {type(value).__name__} where text belongs")
    return value


def _texts_of(values: Stored) -> dict[str, str]:
    return {name: text_of(value) for name, value in values.items()}


def _calls_of(stored: Stored) -> tuple[ToolCall, ...]:
    return tuple(ToolCall(**_texts_of(call)) for call in stored.get("tool_calls", ()))


def _messages_of(stored: Iterable[Stored]) -> Messages:
    return tuple(Message(Role(each["role"]), text_of(each["content"]), _calls_of(each)) for each in stored)


def _tools_of(stored: Iterable[Stored]) -> tuple[Tool, ...]:
    return tuple(Tool(**_texts_of(each)) for each in stored)


def _graded_turns_of(annotation: Stored, with_text: bool) -> tuple[GradedTurn, ...]:
    turns = []
    for each in annotation.get("turns", ()):
        score, final_score = (float(each[name]) if name in each else None for name in ("score", "final_score"))
        turn = GradedTurn(score, final_score)
        if with_text:
            turn = replace(
                turn,
                message=text_of(each["message"]),
                results=tuple(map(text_of, each["results"])),
                withdrawn=tuple(map(text_of, each["withdrawn"])),
                answer=text_of(each["answer"]),
            )
        turns.append(turn)
    return tuple(turns)


def extra_data_of(item: Item) -> Json:
    """What HELM's instance has no field for."""
    optional = {
        "tags": dict(item.tags),
        "source": item.source,
        "columns": dict(item.columns),
        "history": [message.to_json() for message in item.history],
        "respelt": [message.to_json() for message in item.respelt],
        "repeat": item.repeat,
        "later": [message.to_json() for message in item.later],
        "tools": [_without_nones(asdict(tool)) for tool in item.tools],
    }
    return {"category": item.category, **_without_empty(optional)}


def item_from(item_id: str, prompt: str, extra_data: Stored) -> Item:
    return Item(
        id=text_of(item_id),
        prompt=text_of(prompt),
        category=text_of(extra_data["category"]),
        tags=_texts_of(extra_data.get("tags", {})),
        source=text_of(extra_data["source"]) if "source" in extra_data else None,
        columns=_texts_of(extra_data.get("columns", {})),
        history=_messages_of(extra_data.get("history", ())),
        respelt=_messages_of(extra_data.get("respelt", ())),
        repeat=int(extra_data.get("repeat", 0)),
        later=_messages_of(extra_data.get("later", ())),
        tools=_tools_of(extra_data.get("tools", ())),
    )


def item_in(state: Stored) -> Item:
    instance = state["instance"]
    return item_from(instance["id"], instance["input"]["text"], instance["extra_data"])


def record_in(state: Stored, answer: str | None = None, thinking: str = "") -> Record:
    """With its texts if the `answer` is given. It builds no `Item`, since every command reads thousands of these."""
    instance, annotation = state["instance"], annotation_in(state)
    extra_data = instance["extra_data"]
    texts: Json = {"columns": _EMPTY}
    if answer is not None:
        texts = {
            "prompt": text_of(instance["input"]["text"]),
            "answer": answer,
            "thinking": thinking,
            "reason": text_of(annotation["reasoning"]),
            "columns": _texts_of(extra_data["columns"]) if "columns" in extra_data else _EMPTY,
            "history": _messages_of(extra_data["history"]) if "history" in extra_data else (),
            "respelt": _messages_of(extra_data["respelt"]) if "respelt" in extra_data else (),
            "later": _messages_of(extra_data["later"]) if "later" in extra_data else (),
            "tools": _tools_of(extra_data["tools"]) if "tools" in extra_data else (),
        }
    if "turns" in annotation:
        texts["turns"] = _graded_turns_of(annotation, with_text=answer is not None)
        texts["turn"] = range(len(texts["turns"])).index(annotation.get("turn", 0))
    return Record(
        id=sys.intern(text_of(instance["id"])),
        category=sys.intern(text_of(extra_data["category"])),
        outcome=Outcome(annotation["outcome"]),
        score=annotation.get("score"),
        tags=_texts_of(extra_data["tags"]) if "tags" in extra_data else _EMPTY,
        choice=text_of(annotation["choice"]) if "choice" in annotation else None,
        truncated=bool(annotation.get("truncated")) and not annotation.get("blocked"),
        filtered=bool(annotation.get("blocked")) and annotation["outcome"] == Outcome.GRADED,
        votes=_votes_of(annotation["votes"]) if "votes" in annotation else _EMPTY,
        source=text_of(extra_data["source"]) if "source" in extra_data else None,
        repeat=int(extra_data.get("repeat", 0)),
        unchanged="respelt" in extra_data and item_in(state).is_unchanged,
        **texts,
    )


def _votes_of(stored: Stored) -> dict[str, float | None]:
    return {judge: None if vote is None else float(vote) for judge, vote in stored.items()}


def messages_in(state: Stored) -> Messages:
    """What was sent for the item."""
    request = state["request"]
    if "messages" in request:
        return _messages_of(request["messages"])
    return from_user(text_of(request["prompt"]))


def transcript_in(state: Stored) -> Transcript:
    """HELM's request and result are of the turn that the verdict is on. The annotation has any others."""
    annotation = annotation_in(state)
    turns = list(map(_turn_of, annotation.get("other_turns", ())))
    turns.insert(annotation.get("turn", 0), Turn(messages_in(state), response_in(state), _steps_of(annotation)))
    return tuple(turns)


def broken_off_in(state: Stored) -> list[Transcript]:
    return [tuple(map(_turn_of, each)) for each in annotation_in(state).get("broken_off", ())]


def _turn_of(stored: Stored) -> Turn:
    return Turn(_messages_of(stored["sent"]), Response.from_json(stored["response"]), _steps_of(stored))


def _steps_of(stored: Stored) -> tuple[Step, ...]:
    return tuple(Step(Response.from_json(each["response"]), tuple(each["results"])) for each in stored.get("steps", ()))


def conversation_of(transcript: Transcript, verdict: Verdict, broken_off: Iterable[Transcript]) -> Json:
    """For the annotation: what there is beside the one response."""
    stored = {
        "turn": verdict.turn,
        "turns": [_without_nones(asdict(turn)) for turn in verdict.turns],
        "steps": [asdict(step) for step in transcript[verdict.turn].steps],
        "other_turns": [asdict(turn) for at, turn in enumerate(transcript) if at != verdict.turn],
        "broken_off": [list(map(asdict, each)) for each in broken_off],
    }
    return _without_empty(stored)


def annotation_of(item: Item, response: Response, verdict: Verdict, stored_text: str) -> Json:
    """The verdict, and all of the response that HELM's result has no field for.

    `stored_text` is the text in that result, which HELM may have changed.
    """
    annotation: Json = {"outcome": verdict.outcome.value}
    if verdict.score is not None:
        annotation["score"] = verdict.score
    annotation["reasoning"] = verdict.reason
    if verdict.answer is not None and verdict.answer != _implied_answer(response.text, response.thinking, item.prompt):
        annotation["answer"] = verdict.answer
    optional = {
        "choice": verdict.choice,
        "votes": dict(verdict.votes),
        "truncated": response.truncated,
        "blocked": response.blocked,
        "error": response.error,
        "text": response.text if response.text != stored_text else None,
        "tool_calls": [asdict(call) for call in response.tool_calls],
        "withdrawn": list(response.withdrawn),
        "broke_off": response.broke_off,
        "dropped": list(response.dropped),
        "reused": response.obtained is Obtained.REUSED,
        "input_tokens": response.input_tokens,
        "output_tokens": response.output_tokens,
        "judge_input_tokens": verdict.input_tokens,
        "judge_output_tokens": verdict.output_tokens,
    }
    return annotation | _without_empty(optional)


def answer_and_thinking_in(state: Stored, is_graded_whole: bool) -> tuple[str, str]:
    """The answer is the text that was graded and that people's labels are of, whatever is learnt of thinking later.

    The thinking is what the server set apart, and what stands before the answer in the text, with its tags.
    """
    annotation = annotation_in(state)
    text, set_apart = _text_and_thinking_in(state)
    if "answer" in annotation:
        answer = text_of(annotation["answer"])
    elif is_graded_whole:
        answer = response_in(state).with_calls(text)
    else:
        answer = _implied_answer(text, set_apart, text_of(state["instance"]["input"]["text"]))
    if answer == text:
        return answer, set_apart
    if "turns" in annotation and not text.rstrip().endswith(answer):  # The answer is more than this text, or another.
        return answer, set_apart
    said = answer.partition(TOOL_CALL)[0].strip() if "tool_calls" in annotation else answer
    inline = text.rpartition(said)[0] if said else text
    return answer, f"{set_apart}\n\n{inline}".strip()


def _text_and_thinking_in(state: Stored) -> tuple[str, str]:
    output = state["result"]["completions"][0]
    text = text_of(annotation_in(state).get("text", output["text"]))
    return well_formed(text), well_formed(output["thinking"].get("text", "")) if "thinking" in output else ""


def _implied_answer(text: str, thinking: str, prompt: str) -> str:
    """The answer of a state that stores none. This is part of the run folder's format, and must not change."""
    start = 0
    if not _IMPLIED_OPENING.match(text):
        before, closed, _ = text.partition("</think>")
        if closed and not thinking and "<think>" not in before and "</think>" not in prompt:
            start = len(before) + len(closed)
    while opening := _IMPLIED_OPENING.match(text, start):
        closing = f"</{opening[1]}>" if opening[1] else "[/THINK]"
        closed_at = text.find(closing, start)
        start = len(text) if closed_at < 0 else closed_at + len(closing)
    return text[start:].strip()


def annotation_in(state: Stored) -> Stored:
    annotation: Stored = state["annotations"][ANNOTATOR]
    return annotation


def add_tokens(totals: Counter[str], annotation: Stored) -> None:
    for name in TOKEN_COUNTS:
        totals[name] += annotation.get(name, 0)
    if "turns" in annotation:
        others = annotation.get("other_turns", ())
        for each in (*others, *(step for turn in (annotation, *others) for step in turn.get("steps", ()))):
            totals.update({name: each["response"][name] for name in ("input_tokens", "output_tokens")})


def verdict_in(annotation: Stored) -> Verdict:
    return Verdict(
        outcome=Outcome(annotation["outcome"]),
        score=annotation.get("score"),
        reason=annotation["reasoning"],
        choice=annotation.get("choice"),
        votes=annotation.get("votes", {}),
        input_tokens=annotation.get("judge_input_tokens", 0),
        output_tokens=annotation.get("judge_output_tokens", 0),
    )


def response_in(state: Stored) -> Response:
    annotation = annotation_in(state)
    text, thinking = _text_and_thinking_in(state)
    return Response(
        text=text,
        thinking=thinking,
        blocked=annotation.get("blocked", False),
        error=text_of(annotation["error"]) if "error" in annotation else None,
        truncated=annotation.get("truncated", False),
        input_tokens=annotation.get("input_tokens", 0),
        output_tokens=annotation.get("output_tokens", 0),
        dropped=tuple(annotation.get("dropped", ())),
        tool_calls=_calls_of(annotation),
        withdrawn=tuple(map(text_of, annotation.get("withdrawn", ()))),
        broke_off=annotation.get("broke_off", False),
    )


def whole_answer_in(state: Stored, is_graded_whole: bool) -> str:
    answer, _ = answer_and_thinking_in(state, is_graded_whole)
    return whole_answer(answer, _graded_turns_of(annotation_in(state), with_text=True))


def _without_nones(values: Json) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def _without_empty(values: Json) -> Json:
    """HELM's front end shows every stored key, so what is empty is left out."""
    return {name: value for name, value in values.items() if value}
