"""Where the benchmarks' files come from: the folder HELM_FLAMES_DATA, or a pinned download into the cache."""

import hashlib
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from helm_flames.errors import HelmFlamesError
from helm_flames.files import json_bytes, read_json, sha256, write_file

log = logging.getLogger(__name__)

_RECEIPT = "verified.json"


class DataUnavailable(HelmFlamesError):
    """A benchmark's file is not on this machine and cannot be downloaded."""


@dataclass(frozen=True)
class Source:
    name: str
    """The path inside a data folder."""
    repository: str
    revision: str
    remote_path: str
    checksum: str | None = None
    """A SHA-256 or a git blob id. The hub's files have none here: the hub states one for the pinned revision."""

    @property
    def url(self) -> str:
        if self.checksum is None:
            hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
            return f"{hub.rstrip('/')}/datasets/{self.repository}/resolve/{self.revision}/{self.remote_path}"
        github = os.environ.get("HELM_FLAMES_GITHUB") or "https://raw.githubusercontent.com"
        return f"{github.rstrip('/')}/{self.repository}/{self.revision}/{self.remote_path}"

    def is_official(self, path: Path) -> bool:
        """Whether a file is byte for byte the published one."""
        checksum = self.checksum or _receipts(path.parent).get(f"{self.revision}/{self.remote_path}")
        return checksum is not None and _matches(path.read_bytes(), checksum)


def _matches(data: bytes, checksum: str) -> bool:
    if len(checksum) == 64:
        return sha256(data) == checksum
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest() == checksum


def _receipts(folder: Path) -> dict[str, str]:
    return dict(read_json(folder / _RECEIPT)) if (folder / _RECEIPT).is_file() else {}


def cache_folder() -> Path:
    return Path(os.environ.get("HELM_FLAMES_CACHE") or platformdirs.user_cache_path("helm-flames")) / "data"


def user_folder() -> Path | None:
    if not (name := os.environ.get("HELM_FLAMES_DATA")):
        return None
    if not (folder := Path(name).expanduser()).is_dir():
        raise HelmFlamesError(f"HELM_FLAMES_DATA names {folder}, which is not a folder.")
    return folder


def locate(source: Source) -> Path:
    folder = user_folder()
    if folder and (folder / source.name).is_file():
        return folder / source.name
    if not (cached := cache_folder() / source.name).is_file():
        try:
            download(source, cached)
        except DataUnavailable as error:
            raise DataUnavailable(
                f"{error}\nGet that file on another machine and save it as {(folder or cache_folder()) / source.name}"
                ", or see docs/data.md for mirrors and proxies."
            ) from error
    return cached


def download(source: Source, path: Path) -> None:
    import requests
    from urllib3.util import Retry

    shown = re.sub(r"//[^/@]*@", "//", source.url)
    log.info("Downloading %s", source.name)
    retry = Retry(total=3, connect=1, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))
    with requests.Session() as session:
        session.mount("http", requests.adapters.HTTPAdapter(max_retries=retry))
        try:
            reply = session.get(source.url, timeout=(10, 60))
            reply.raise_for_status()
        except requests.RequestException as error:
            cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
            raise DataUnavailable(f"Cannot download {shown} ({cause}).") from error
    tags = [hop.headers.get("X-Linked-ETag", "") for hop in (*reply.history, reply)] + [reply.headers.get("ETag", "")]
    stated = re.search(r"\b([0-9a-f]{64}|[0-9a-f]{40})\b", " ".join(tags))
    checksum = source.checksum or (stated[1] if stated else None)
    if checksum is None:
        log.warning("%s came without a hash, so it will be labelled custom.", shown)
    elif not _matches(reply.content, checksum):
        raise DataUnavailable(f"The download of {shown} does not match its hash {checksum}, and was discarded.")
    elif source.checksum is None:
        receipts = _receipts(path.parent) | {f"{source.revision}/{source.remote_path}": checksum}
        write_file(path.parent / _RECEIPT, json_bytes(receipts))
    write_file(path, reply.content)
