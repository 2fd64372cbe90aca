"""Searches answers for words. Any part of a text counts, since Chinese has no spaces between its words."""

import unicodedata

from helm_flames.benchmarks.variants import simplified, traditional
from helm_flames.decisions.answers import Answer

_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}


def spellings_of(query: str) -> list[set[str]]:
    """For each word: itself in either width, and in simplified and in traditional characters, without its case."""
    words = []
    for word in query.lower().split():
        narrow = unicodedata.normalize("NFKC", word)
        spellings = {word, narrow, narrow.translate(_FULL_WIDTH)}
        if not narrow.isascii():
            spellings |= {convert(each) for each in (word, narrow) for convert in (simplified, traditional)}
        words.append(spellings)
    return words


def searched_text(answer: Answer, with_withheld: bool) -> str:
    """What is withheld is not searched, or the hits would give it away."""
    record = answer.record
    name = answer.run.definition.taxonomy.name(record.category)
    texts = [record.id, name.en, name.zh]
    if with_withheld or not answer.is_withheld:
        texts += [message.content for message in (*record.history, *record.respelt)]
        texts += [record.prompt, record.thinking, record.answer, record.reason]
        if overruling := answer.overruling:
            texts.append(overruling.note)
    return "\n".join([text.lower() for text in texts])


def has_any(text: str, spellings: set[str]) -> bool:
    for spelling in spellings:  # noqa: SIM110  A generator would double the time of a search.
        if spelling in text:
            return True
    return False
