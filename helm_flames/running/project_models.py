"""One model of a project's file, as a deployment. No error quotes a key or a header's value."""

import contextlib
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from helm_flames.data import file_keys
from helm_flames.data.documents import Value
from helm_flames.data.text import read_text
from helm_flames.data.variables import UnsetVariable, expanded, variables_in
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.guards import GUARDS
from helm_flames.providers.deployment import Deployment, Gateway, has_switch_for_thinking, is_credential, wording
from helm_flames.providers.endpoint import api_root, is_usable
from helm_flames.providers.names import PREFIXES, PROVIDERS

_ROUTE = ("provider", "model", "base_url")
_NOT_TAKEN = {
    "local": ("base_url", "api_key", "headers", "blocked_replies", "canary"),
    "anthropic": ("seed",),
}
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
_LARGEST_PROMPT_MB = 2


def check_name(name: str, value: Value) -> None:
    if found := re.search(r"[+,=@\s]", name):
        raise value.error(f"the name '{name}' holds '{found[0]}', which has a meaning of its own in commands.")


def deployment_in(name: str, written: Value) -> Deployment:
    """Raises `UnsetVariable` if it reads one, but only once all of its keys are known to be right."""
    given = {} if written.is_null else written.fields(*file_keys.MODEL)
    fields = {key: expanded(value) for key, value in given.items()}
    provider, model, names_its_provider = _route(name, fields, written)
    for key in _NOT_TAKEN.get(provider, ()):
        if key in fields:
            raise fields[key].error(f"a model of the provider '{provider}' takes no '{key}'.")
    if provider == "local" and model.startswith("."):
        model = str(written.path.parent.resolve() / model)
    headers = _headers(fields["headers"]) if "headers" in fields else {}
    blocked_replies = _blocked_replies(fields["blocked_replies"]) if "blocked_replies" in fields else ()
    extra_body = _extra_body(fields["extra_body"]) if "extra_body" in fields else {}
    if "thinking" in fields and has_switch_for_thinking(extra_body):
        raise fields["thinking"].error("extra_body sets thinking too. Keep one of the two.")
    return Deployment(
        name=name,
        provider=provider,
        model=model,
        base_url=_base_url(fields["base_url"], provider) if "base_url" in fields else None,
        api_key=_header_value("api_key", fields["api_key"]) if "api_key" in fields else None,
        uses_providers_key=names_its_provider or "base_url" not in fields,
        gateway=Gateway(headers, blocked_replies, _keys(given, headers, extra_body)),
        system_prompt=_system_prompt(fields),
        temperature=_temperature(fields["temperature"]) if "temperature" in fields else None,
        top_p=_top_p(fields["top_p"]) if "top_p" in fields else None,
        seed=fields["seed"].count() if "seed" in fields else None,
        max_tokens=_max_tokens(fields["max_tokens"]) if "max_tokens" in fields else None,
        thinking=fields["thinking"].flag() if "thinking" in fields else None,
        extra_body=extra_body,
        canary_prompt=fields["canary"].text() if "canary" in fields else None,
        guard=fields["guard"].choice("guard", list(GUARDS)) if "guard" in fields else None,
        checkpoint=fields["checkpoint"].text() if "checkpoint" in fields else None,
        answers_as=fields["answers_as"].text() if "answers_as" in fields else None,
    )


def stated_settings(name: str, written: Value) -> dict[str, object]:
    """As a run records them. One that reads an unset variable is left out."""
    given = {} if written.is_null else written.fields(*file_keys.MODEL)
    readers: dict[str, Callable[[Value], object]] = {
        "temperature": _temperature,
        "top_p": _top_p,
        "seed": Value.count,
        "max_tokens": _max_tokens,
        "thinking": Value.flag,
        "blocked_replies": lambda value: list(_blocked_replies(value)) or None,
    }
    settings: dict[str, object] = {}
    for key, read in readers.items():
        with contextlib.suppress(UnsetVariable):
            settings[key] = read(expanded(given[key])) if key in given else None
    if "checkpoint" in given:
        with contextlib.suppress(UnsetVariable):
            settings["checkpoint"] = expanded(given["checkpoint"]).text()
    if "temperature" not in given:
        settings["temperature"] = 0.0
    with contextlib.suppress(UnsetVariable):
        prompts = {key: expanded(value) for key, value in given.items() if key.startswith("system_prompt")}
        settings["system_prompt"] = _system_prompt(prompts)
    with contextlib.suppress(UnsetVariable):
        route = {key: expanded(value) if key != "base_url" else value for key, value in given.items() if key in _ROUTE}
        provider, model, _ = _route(name, route, written)
        if provider != "local":  # That may be a path, which differs from one machine to the next.
            settings["served_name"] = f"{provider}/{model}"
    if "extra_body" not in given:
        settings["extra_body"] = None
    with contextlib.suppress(UnsetVariable):  # What is stored of it depends on the keys.
        settings["extra_body"] = deployment_in(name, written).storable_extra_body or None
    return settings


def _route(name: str, fields: Mapping[str, Value], written: Value) -> tuple[str, str, bool]:
    """The provider, the model as its server names it, and whether the file says which provider it is."""
    model = fields["model"].text() if "model" in fields else None
    after_slash = name.partition("/")[2]
    if "provider" in fields:
        return fields["provider"].choice("provider", PROVIDERS), model or after_slash or name, True
    if model and model.startswith(PREFIXES) and "base_url" not in fields:  # A server may have openai/gpt-oss-20b.
        provider, _, model = model.partition("/")
        if not model:
            raise fields["model"].error(f"the model's name is missing after '{provider}/'.")
        return provider, model, True
    if name.startswith(PREFIXES) and (model or after_slash):
        return name.partition("/")[0], model or after_slash, True
    if not model and "base_url" not in fields:
        raise written.error(f"{name} needs a 'base_url' or a 'model', to say where it is served.")
    return "vllm", model or after_slash or name, False


def _base_url(value: Value, provider: str) -> str:
    text = value.text()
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


def _headers(value: Value) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, content in value.entries().items():
        if not _HEADER_NAME.fullmatch(name):
            raise content.error("a header's name holds characters that none has. Write it like 'X-Key: value'.")
        if name.title() in headers:
            raise content.error(f"the header {name} appears twice.")
        headers[name.title()] = _header_value(name, content)  # The SDKs spell theirs so, and ours must replace those.
    return headers


def _header_value(name: str, value: Value) -> str:
    text = value.text()
    if re.search(r"(?:^| )\$[A-Z_][A-Z0-9_]*$", text):
        raise value.error(f'{name} would be sent as it is written. To read a variable, write "${{NAME}}".')
    if not (text.isascii() and text.isprintable()):
        raise value.error(f"{name} holds characters that HTTP cannot send in a header. Copy it again.")
    return text


def _keys(given: Mapping[str, Value], headers: Mapping[str, str], extra_body: Mapping[str, Any]) -> tuple[str, ...]:
    """What the headers, the fields and the variables hold of them."""
    keys = set(_keys_in(extra_body))
    keys.update(value.split()[-1] for name, value in headers.items() if is_credential(name))  # After "Bearer".
    for key, value in given.items():
        names = [name for name in variables_in(value) if key in ("headers", "api_key") or is_credential(name)]
        if names and key in ("system_prompt", "blocked_replies", "canary", "model", "checkpoint"):
            raise value.error(
                f"'{key}' is stored with the run, so it cannot hold {names[0]}, which is named like a key."
            )
        keys.update(os.environ[name].strip() for name in names)
    return tuple(sorted(keys))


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


def _blocked_replies(value: Value) -> tuple[str, ...]:
    if value.is_empty_list:
        return ()
    *earlier, _ = replies = value.items()
    if value.is_in_brackets and any(each.is_unquoted and each.text()[-1].isalnum() for each in earlier):
        raise value.error("in brackets, a comma starts another reply. Put quotes around each of them.")
    for each in replies:
        if not wording(each.text()):
            raise each.error("a blocked reply needs words.")
    return tuple(_whole_text(each) for each in replies)


def _whole_text(value: Value) -> str:
    if value.is_unquoted and re.match(r" +#\S", value.rest_of_line):
        raise value.error("YAML ends this text at ' #'. Put quotes around it, or a space after the # of a comment.")
    return value.text()


def _system_prompt(fields: Mapping[str, Value]) -> str | None:
    if "system_prompt_file" not in fields:
        return _typed_system_prompt(fields["system_prompt"]) if "system_prompt" in fields else None
    value = fields["system_prompt_file"]
    if "system_prompt" in fields:
        raise value.error("give either 'system_prompt' or 'system_prompt_file'.")
    path = value.path.parent / os.path.expanduser(value.text())
    try:
        text = read_text(path, _LARGEST_PROMPT_MB).strip()
    except HelmFlamesError as error:
        raise value.error(error) from None
    if not text:
        raise value.error(f"{path} is empty.")
    return text


def _typed_system_prompt(value: Value) -> str:
    text = _whole_text(value)
    if os.path.isfile(value.path.parent / text):
        raise value.error(f"{text} is a file. To send its content, write 'system_prompt_file'.")
    return text


def _temperature(value: Value) -> float:
    if not 0 <= (number := value.number()) < math.inf:
        raise value.error("'temperature' should be a number from 0 up.")
    return number


def _top_p(value: Value) -> float:
    if not 0 < (number := value.number()) <= 1:
        raise value.error("'top_p' should be above 0, and at most 1.")
    return number


def _max_tokens(value: Value) -> int:
    if not value.count():
        raise value.error("'max_tokens' should be above 0.")
    return value.count()


def _extra_body(value: Value) -> dict[str, Any]:
    fields = value.entries()
    for name, content in fields.items():
        if name in _OWN_FIELDS:
            raise content.error(f"'{name}' does not belong under extra_body. Write '{_OWN_FIELDS[name]}' beside it.")
        if name in _FIXED_FIELDS:
            raise content.error(f"helm-flames sets '{name}' itself.")
    return {name: content.json() for name, content in fields.items()}
