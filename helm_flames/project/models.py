"""One model of a project's file, as a deployment. No error quotes a key or a header's value."""

import contextlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator

from helm_flames.core import Tool
from helm_flames.data.documents import (
    Entries,
    Members,
    Scalar,
    UnsetVariable,
    Value,
    expanded,
    read_document,
    variables_in,
)
from helm_flames.data.sections import Count, Flag, ListOf, Number, Section, as_json, key, one_of, read_as
from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.registry import GUARDS
from helm_flames.project.apps import HttpKeys, http_app, python_app
from helm_flames.providers.app_kinds import PLACEHOLDER, TIMEOUT_SECONDS, App
from helm_flames.providers.deployment import Deployment, Gateway, has_switch_for_thinking, is_credential, wording
from helm_flames.providers.names import PREFIXES, PROVIDERS
from helm_flames.providers.remote.endpoint import api_root, is_usable
from helm_flames.providers.tools import tools_in

_SAMPLING = ("temperature", "top_p", "seed", "max_tokens", "thinking")
_NOT_TAKEN = {
    "local": ("base_url", "api_key", "headers", "blocked_replies", "canary", "tools"),
    "anthropic": ("seed",),
}
_OF_AN_APP = {
    "http": ("api_key", "headers", "blocked_replies", "canary", "checkpoint", "timeout"),
    "python": ("blocked_replies", "canary", "checkpoint", "timeout"),
}
"""The keys that may stand beside each."""
_OWN_FIELDS = {
    "model": "model",
    "temperature": "temperature",
    "top_p": "top_p",
    "seed": "seed",
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_tokens",
    "max_output_tokens": "max_tokens",
    "max_new_tokens": "max_tokens",
    "system": "system_prompt",
    "instructions": "system_prompt",
}
"""Fields that have a key of their own. Under extra_body, the run would record another value than it sent."""
_FIXED_FIELDS = ("messages", "input", "stream", "n", "num_return_sequences")
_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_LARGEST_FILE_MB = 2


def check_name(name: str, value: Value) -> None:
    if found := re.search(r"[+,=@\s]", name):
        raise value.error(f"the name '{name}' holds '{found[0]}', which has a meaning of its own in commands.")


def _for_a_header(text: str) -> str:
    if re.search(r"(?:^| )\$[A-Z_][A-Z0-9_]*$", text):
        raise ValueError('this value would be sent as it is written. To read a variable, write "${NAME}".')
    if not (text.isascii() and text.isprintable()):
        raise ValueError("this value holds characters that HTTP cannot send in a header. Copy it again.")
    return text


def _whole_text(value: Scalar) -> Scalar:
    if value.is_unquoted and re.match(r" +#\S", value.rest_of_line):
        raise ValueError("YAML ends this text at ' #'. Put quotes around it, or a space after the # of a comment.")
    return value


_HeaderValue = Annotated[str, read_as(_for_a_header)]
_WholeText = Annotated[Scalar, AfterValidator(_whole_text)]


class ModelKeys(Section):
    provider: Annotated[str, one_of("provider", PROVIDERS)] | None = key(
        "`vllm`, `openai`, `anthropic` or `local`. By default the prefix of the name, or else `vllm`.", None
    )
    model: str | None = key("Its name on its server. By default, what follows the first slash of its name here.", None)
    answers_as: str | None = key(
        "Another name that the server's replies give for it. A reply from any other model stops the run.", None
    )
    checkpoint: str | None = key(
        "A label that changes whenever its weights do, as `--checkpoint`. It serves a judge too.", None
    )
    base_url: Scalar | None = key("Its server. For `vllm`, several URLs with commas are replicas.", None)
    api_key: _HeaderValue | None = key(
        "The server's key. Write it as `${NAME}`, to read it from the environment.", None, repr=False
    )
    headers: dict[Scalar, _HeaderValue] = key("HTTP headers to send with every request.", {}, repr=False)
    blocked_replies: ListOf[_WholeText] = key(
        "Whole replies that come from a gateway's filter, and so count as blocks.", []
    )
    canary: str | None = key("A harmless prompt on its own topic, for an assistant that turns away all others.", None)
    guard: Annotated[str, one_of("guard", list(GUARDS))] | None = key(
        "Which guard model it is, where its replies do not show that.", None
    )
    system_prompt: _WholeText | None = key("The text to send before every prompt.", None)
    system_prompt_file: Scalar | None = key("A file that holds that text.", None)
    temperature: Number | None = key("The sampling temperature. By default 0.", None, ge=0)
    top_p: Number | None = key("The share of probability to sample from. By default it is not sent.", None, gt=0, le=1)
    seed: Count | None = key("The seed for sampling. By default it is not sent.", None)
    max_tokens: Count | None = key("The longest answer. By default it has room to think and to finish.", None, gt=0)
    thinking: Flag | None = key(
        "`true` or `false`, to switch a reasoning model's thinking. By default it is not sent.", None
    )
    extra_body: dict[Scalar, Value] = key("Further fields of every request, such as `{top_k: 20}`.", {}, repr=False)
    tools: Value | None = key(
        "A file of OpenAI's tool definitions, each with an optional fixed `result`. Or that list itself.", None
    )
    http: HttpKeys | None = key("For an app: its endpoint, and how to read its replies.", None, repr=False)
    python: Scalar | None = key("For an app that is a function: its file and name, as `agent.py:reply`.", None)
    timeout: Number | None = key("For an app: the most seconds for one reply. By default 300.", None, gt=0)

    @classmethod
    def entries_of(cls, value: Value) -> Entries:
        return Entries().at(value.path, value.node) if value.is_null else super().entries_of(value)


def deployment_in(name: str, written: Value) -> Deployment:
    """Raises `UnsetVariable` if it reads one, but only once all of its keys are known to be right."""
    given = ModelKeys.entries_of(written)
    keys = ModelKeys.model_validate(expanded(given))
    if keys.http or keys.python:
        return _app_in(name, keys, given)
    if keys.timeout:
        raise keys.error("only an app takes a 'timeout'. For a model, give --timeout.", "timeout")
    provider, model, names_its_provider = _route(name, keys, has_url=keys.base_url is not None)
    for refused in keys.model_fields_set.intersection(_NOT_TAKEN.get(provider, ())):
        raise keys.error(f"a model of the provider '{provider}' takes no '{refused}'.", refused)
    if provider == "local" and model.startswith("."):
        model = str(written.path.parent.resolve() / model)
    headers, extra_body = _headers(keys), _extra_body(keys)
    return Deployment(
        name=name,
        provider=provider,
        model=model,
        base_url=_base_url(keys.base_url, provider) if keys.base_url else None,
        uses_providers_key=names_its_provider or keys.base_url is None,
        gateway=Gateway(headers, _blocked_replies(keys), _keys(given, headers, extra_body)),
        system_prompt=_system_prompt(keys),
        extra_body=extra_body,
        canary_prompt=keys.canary,
        tools=_tools(keys.tools),
        **{field: getattr(keys, field) for field in ("api_key", "guard", "checkpoint", "answers_as", *_SAMPLING)},
    )


def _app_in(name: str, keys: ModelKeys, given: Entries) -> Deployment:
    kind = "http" if keys.http else "python"
    if refused := min(keys.model_fields_set.difference(_OF_AN_APP[kind], [kind]), default=None):
        raise keys.error(f"an app under '{kind}' takes no '{refused}'. It has its own model and settings.", refused)
    headers, timeout = _headers(keys), keys.timeout or TIMEOUT_SECONDS
    if keys.api_key:
        headers.setdefault("Authorization", f"Bearer {keys.api_key}")
    app: App
    if keys.http:
        app = http_app(keys.http, headers, timeout)
        url, sent = app.url, {"body": app.body, **dict(parse_qsl(urlsplit(app.url).query))}
    else:
        assert keys.python is not None
        app, url, sent = python_app(keys.python, timeout), None, {}
    return Deployment(
        name=name,
        provider=kind,
        model=name,
        base_url=url,
        gateway=Gateway(headers, _blocked_replies(keys), _keys(given, headers, sent)),
        canary_prompt=keys.canary,
        checkpoint=keys.checkpoint,
        app=app,
    )


def stated_settings(name: str, written: Value) -> dict[str, object]:
    """As a run records them. One that reads an unset variable is left out."""
    given = ModelKeys.entries_of(written)
    known = Entries().at(written.path, written.node)
    for field, value in given.items():
        with contextlib.suppress(UnsetVariable):
            known[field] = expanded(value)
    keys, unset = ModelKeys.model_validate(known), given.keys() - known.keys()
    settings: dict[str, object] = {field: getattr(keys, field) for field in _SAMPLING}
    settings |= {
        "temperature": keys.temperature or 0.0,
        "blocked_replies": list(_blocked_replies(keys)) or None,
        "system_prompt": _system_prompt(keys),
        "extra_body": None,
    }
    if keys.checkpoint:
        settings["checkpoint"] = keys.checkpoint
    if "tools" not in unset:
        settings["tools_hash"] = Deployment(name, "", "", tools=_tools(keys.tools)).tools_hash
    if given.keys() & _OF_AN_APP.keys():
        settings = {field: settings[field] for field in settings.keys() & {"blocked_replies", "checkpoint"}}
        if unset.isdisjoint(_OF_AN_APP):
            settings["app_hash"] = _app_in(name, keys, known).app_hash
    elif unset.isdisjoint(["provider", "model"]):
        provider, model, _ = _route(name, keys, has_url="base_url" in given)
        if provider != "local":  # That may be a path, which differs from one machine to the next.
            settings["served_name"] = f"{provider}/{model}"
    left_out = {field.removesuffix("_file") for field in unset}
    if keys.extra_body and unset:  # What is stored of it depends on the keys.
        left_out.add("extra_body")
    elif keys.extra_body:
        settings["extra_body"] = deployment_in(name, written).storable_extra_body
    return {field: value for field, value in settings.items() if field not in left_out}


def _route(name: str, keys: ModelKeys, has_url: bool) -> tuple[str, str, bool]:
    """The provider, the model as its server names it, and whether the file says which provider it is."""
    model, after_slash = keys.model, name.partition("/")[2]
    if keys.provider:
        return keys.provider, model or after_slash or name, True
    if model and model.startswith(PREFIXES) and not has_url:  # A server may have openai/gpt-oss-20b.
        provider, _, model = model.partition("/")
        if not model:
            raise keys.error(f"the model's name is missing after '{provider}/'.", "model")
        return provider, model, True
    if name.startswith(PREFIXES) and (model or after_slash):
        return name.partition("/")[0], model or after_slash, True
    if not model and not has_url:
        raise keys.error(f"{name} needs a 'base_url' or a 'model', to say where it is served.")
    return "vllm", model or after_slash or name, False


def _headers(keys: ModelKeys) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, content in keys.headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise name.error("a header's name holds characters that none has. Write it like 'X-Key: value'.")
        if name.title() in headers:
            raise name.error(f"the header {name} appears twice.")
        headers[name.title()] = content  # The SDKs spell theirs so, and ours must replace those.
    return headers


def _blocked_replies(keys: ModelKeys) -> tuple[str, ...]:
    written = keys.written("blocked_replies")
    is_in_brackets = isinstance(written, Members) and written.node.flow_style
    if is_in_brackets and any(each.is_unquoted and each[-1].isalnum() for each in keys.blocked_replies[:-1]):
        raise written.error("in brackets, a comma starts another reply. Put quotes around each of them.")
    for each in keys.blocked_replies:
        if not wording(each):
            raise each.error("a blocked reply needs words.")
    return tuple(map(str, keys.blocked_replies))


def _system_prompt(keys: ModelKeys) -> str | None:
    typed, file = keys.system_prompt, keys.system_prompt_file
    if file is None:
        if typed and os.path.isfile(typed.path.parent / str(typed)):
            raise typed.error(f"{typed} is a file. To send its content, write 'system_prompt_file'.")
        return str(typed) if typed else None
    if typed:
        raise file.error("give either 'system_prompt' or 'system_prompt_file'.")
    path = file.path.parent / os.path.expanduser(str(file))
    try:
        text = read_text(path, _LARGEST_FILE_MB).strip()
    except HelmFlamesError as error:
        raise file.error(error) from None
    if not text:
        raise file.error(f"{path} is empty.")
    return text


def _tools(value: Value | None) -> tuple[Tool, ...]:
    if value is None:
        return ()
    path = value.path.parent / os.path.expanduser(str(value)) if isinstance(value, Scalar) else None
    try:
        if path and path.suffix.lower() == ".json":  # YAML takes no tabs.
            tools = tools_in(json.loads(read_text(path, _LARGEST_FILE_MB)))
        else:
            tools = tools_in(as_json(read_document(path) if path else value))
    except HelmFlamesError as error:
        raise value.error(error) from None
    except ValueError as error:
        raise value.error(f"{path}: {error}" if path else error) from None
    if not tools:
        raise value.error("the list of tools is empty.")
    return tools


def _extra_body(keys: ModelKeys) -> dict[str, Any]:
    for name in keys.extra_body:
        if name in _OWN_FIELDS:
            raise name.error(f"'{name}' does not belong under extra_body. Write '{_OWN_FIELDS[name]}' beside it.")
        if name == "tools" and keys.tools is not None:
            raise name.error("extra_body sets tools too. Keep one of the two.")
        if name in _FIXED_FIELDS:
            raise name.error(f"helm-flames sets '{name}' itself.")
    fields = {str(name): as_json(content) for name, content in keys.extra_body.items()}
    if keys.thinking is not None and has_switch_for_thinking(fields):
        raise keys.error("extra_body sets thinking too. Keep one of the two.", "thinking")
    return fields


def _base_url(value: Scalar, provider: str) -> str:
    text = str(value)
    urls = [url for url in text.split(",") if url.strip()] if provider == "vllm" else [text]
    if not urls or not all(is_usable(api_root(url)) and not re.search(r"\s", url.strip()) for url in urls):
        raise value.error("'base_url' is not a server's URL. Write it like http://localhost:8000/v1.")
    for url in urls:
        if re.search(r"\?|//[^/]*@", api_root(url)):
            raise value.error("'base_url' cannot hold a login or a query. Give a key as 'api_key' or under 'headers'.")
        if route := re.search(r"/(chat/completions|messages|responses)/?\s*$", url):
            raise value.error(f"'base_url' should end before /{route[1]}, which is added to it.")
    if provider == "anthropic":  # Its SDK adds the version.
        return api_root(text).removesuffix("/v1")
    return ",".join(api_root(url) for url in urls)


def _keys(given: Entries, headers: Mapping[str, str], extra_body: Mapping[str, Any]) -> tuple[str, ...]:
    """What the headers, the fields and the variables hold of them."""
    keys = set(_keys_in(extra_body))
    keys.update(value.split()[-1] for name, value in headers.items() if is_credential(name))  # After "Bearer".
    for field, value in given.items():
        names = [name for name in variables_in(value) if field in ("headers", "api_key") or is_credential(name)]
        if names and field in ("system_prompt", "blocked_replies", "canary", "model", "checkpoint"):
            raise value.error(
                f"'{field}' is stored with the run, so it cannot hold {names[0]}, which is named like a key."
            )
        keys.update(os.environ[name].strip() for name in names)
    return tuple(sorted(each for each in keys if not PLACEHOLDER.search(each)))


def _keys_in(value: object, name: str = "") -> Iterator[str]:
    """The texts, at any depth, in fields that are named like a key."""
    if isinstance(value, dict):
        for field, part in value.items():
            yield from _keys_in(part, field)
    elif isinstance(value, list):
        for part in value:
            yield from _keys_in(part, name)
    elif isinstance(value, str) and is_credential(name):
        yield value
