"""Where a served model is, and what it takes to be let in."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from helm_flames.core import Request
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.base import canary
from helm_flames.providers.deployment import Gateway


@dataclass(frozen=True)
class Endpoint:
    name: str
    """The model as the user named it."""
    provider: str
    """Whose API the server speaks: `vllm`, `openai`, `anthropic`, or the host in a HELM deployment's name."""
    model: str
    """The model as the server names it."""
    base_url: str | None
    """None for the provider's own API."""
    api_key: str = field(repr=False)
    listed: bool = True
    """Whether absence from the server's list of models means that it is not served."""
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    organization: str | None = None
    gateway: Gateway = field(default_factory=Gateway)
    answers_as: str | None = None
    trial: Request = field(default_factory=canary)
    """What shows that the model is there, if the server does not list it."""

    def __post_init__(self) -> None:
        if self.base_url and not is_usable(self.base_url):
            raise HelmFlamesError(
                f"'{printable_url(self.base_url)}' is not a server's URL. Write it like http://localhost:8000/v1."
            )
        if not (self.api_key.isascii() and self.api_key.isprintable()):
            raise HelmFlamesError(f"The key for {self.name} holds characters that no key has. Copy it again.")


@contextmanager
def openai_settings(visible: bool) -> Iterator[None]:
    """OpenAI's SDK takes its key, organization, project and headers from the environment, whichever server it is for.

    A client that is made in this block sees them only if they are `visible`.
    """
    names = [] if visible else [name for name in os.environ if name.startswith("OPENAI_")]
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(hidden)


def printable_url(url: str) -> str:
    """Without the password and the query, which can hold a key."""
    without_login = re.sub(r"//[^/]*@", "//", url)
    return without_login.partition("?")[0].rstrip("/")


def api_root(url: str) -> str:
    """Completes a URL such as `localhost:8000` with its scheme and its path."""
    url = url.strip().rstrip("/")
    if "://" not in url:
        url = f"http://{url}"
    has_path = "/" in url.partition("://")[2]
    return url if has_path else f"{url}/v1"


def is_usable(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
