"""The keys that describe an app in a project's file. No error quotes a URL or a body, which may hold a key."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any
from urllib.parse import urlsplit

from helm_flames.data.documents import Entries, Members, Scalar, Value
from helm_flames.data.sections import Section, as_json, key, one_of, read_as
from helm_flames.errors import unknown
from helm_flames.providers.app_kinds import (
    MESSAGE,
    MESSAGES,
    PLACEHOLDER,
    PLACEHOLDERS,
    SESSION,
    USER,
    HttpApp,
    Paths,
    PythonApp,
    is_the_history,
)
from helm_flames.providers.remote.endpoint import is_usable

_METHODS = {name.lower(): name for name in ("POST", "GET", "PUT")}


def _checked_path(text: str) -> str:
    import jmespath

    try:
        jmespath.compile(text)
        if re.search(r'[=!]=\s*["A-Za-z_]', text):  # JMESPath would look for a field of that name.
            raise ValueError(f"in '{text}', put single quotes around a text, and backticks around `true` or `null`.")
    except jmespath.exceptions.JMESPathError:
        raise ValueError(
            f"'{text}' is not JMESPath. Write a path like choices[0].message.content, and a test like event == 'error' "
            "or code != `0`."
        ) from None
    return text


_Path = Annotated[str, read_as(_checked_path)]


class HttpKeys(Section):
    url: Scalar = key("The endpoint.")
    method: Annotated[str, one_of("method", _METHODS)] = key("`POST`, `GET` or `PUT`. By default `POST`.", "POST")
    body: Value | None = key("The JSON to send, with `{{message}}` or `{{messages}}` in it.", None)
    answer: _Path = key("The path of the text. In a stream, the pieces are joined.")
    session: _Path | None = key(
        "The path of the session's id, if the app gives one. Otherwise `{{session}}` is a new id for each item.", None
    )
    calls: _Path | None = key("The path of the tool calls that the app reports, each with a `name`.", None)
    replace: _Path | None = key("The test for an event whose text takes the place of all before it.", None)
    error_test: _Path | None = key("The test for a reply or an event that is an error.", None, alias="error")
    done: _Path | None = key("The test for the last event. A stream that ends without it has failed.", None)

    @classmethod
    def entries_of(cls, value: Value) -> Entries:
        for name in ("headers", "api_key", "timeout"):
            if isinstance(value, Entries) and name in value:
                raise value[Scalar(name)].error(f"'{name}' belongs beside 'http', and not under it.")
        return super().entries_of(value)


def http_app(keys: HttpKeys, headers: Mapping[str, str], timeout: float) -> HttpApp:
    url = str(keys.url) if "://" in keys.url else f"http://{keys.url}"
    if not is_usable(url) or re.search(r"[{@\s]", urlsplit(url).netloc):
        raise keys.error("'url' is not an endpoint's URL. Write it like http://localhost:5001/v1/chat-messages.", "url")
    if keys.body is not None and not isinstance(keys.body, Entries | Members):
        raise keys.error("'body' is no JSON object. Write it without quotes around the whole.", "body")
    path, _, query = url.partition("?")
    for text in (path, *headers.values()):
        _check_placeholders(text, keys.written("url"), (SESSION, USER), "in a URL's path or in a header")
    _check_placeholders(query, keys.written("url"), (MESSAGE, SESSION, USER), "in a URL")
    for text in _texts_in(keys.body):
        if not is_the_history(text):
            _check_placeholders(text, text, (MESSAGE, SESSION, USER), "inside a text, since it is a list")
    paths = Paths(keys.answer, keys.session, keys.calls, keys.replace, keys.error_test, keys.done)
    app = HttpApp(url, keys.method, None if keys.body is None else as_json(keys.body), paths, headers, timeout)
    if app.placeholders.isdisjoint([MESSAGE, MESSAGES]):
        raise keys.error('the app would never see a prompt. Put "{{message}}" or "{{messages}}" into its body.', "body")
    if keys.session and SESSION not in app.placeholders:
        raise keys.error('the id would never be sent. Put "{{session}}" into the body, the URL or a header.', "session")
    return app


def _check_placeholders(text: str, where: Value, allowed: tuple[str, ...], place: str) -> None:
    for name in PLACEHOLDER.findall(text):
        if name not in PLACEHOLDERS:
            raise where.error(unknown("placeholder", f"{{{{{name}}}}}", (f"{{{{{each}}}}}" for each in PLACEHOLDERS)))
        if name not in allowed:
            raise where.error(f"{{{{{name}}}}} cannot stand {place}.")


def _texts_in(value: Any) -> Iterator[Scalar]:
    if isinstance(value, Scalar):
        yield value
    elif value is not None:
        for part in value.values() if isinstance(value, Entries) else value:
            yield from _texts_in(part)


def python_app(value: Scalar, timeout: float) -> PythonApp:
    """Nothing is imported until the app is asked, so a gate or a report runs none of its code."""
    module, _, function = str(value).rpartition(":")
    if not module or not function.isidentifier():
        raise value.error("write the function like agent.py:reply, or package.module:reply.")
    return PythonApp(value.path.parent.resolve(), module, function, timeout)
