"""Where the benchmarks' files come from: the folder HELM_FLAMES_DATA, or a pinned download into the cache."""

import hashlib
import logging
import os
import re
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from helm_flames.errors import HelmFlamesError
from helm_flames.files import json_bytes, read_object, reading, sha256, write_file
from helm_flames.hub import hub_url, keep_to_the_mirror

log = logging.getLogger(__name__)

_RECEIPT = "verified.json"
_WEB_PAGE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|!--|html|head|meta|script|\?xml)")
_TRIES = 5
_TRIES_WITHOUT_A_REPLY = 2
FIRST_DELAY_SECONDS = 0.5
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


class DataUnavailable(HelmFlamesError):
    """A benchmark's file is not on this machine and cannot be downloaded."""


@dataclass(frozen=True)
class _Fetched:
    data: bytes
    checksum: str | None
    """What it should have."""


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
            return f"{hub_url()}/datasets/{self.repository}/resolve/{self.revision}/{self.remote_path}"
        github = os.environ.get("HELM_FLAMES_GITHUB") or "https://raw.githubusercontent.com"
        return f"{github.rstrip('/')}/{self.repository}/{self.revision}/{self.remote_path}"

    def is_official(self, path: Path) -> bool:
        """Whether a file is byte for byte the published one."""
        checksum = self.checksum or _receipts(path.parent).get(f"{self.revision}/{self.remote_path}")
        return checksum is not None and _matches(path.read_bytes(), checksum)


def _is_a_web_page(data: bytes) -> bool:
    return _WEB_PAGE.match(data) is not None


def _matches(data: bytes, checksum: str) -> bool:
    if len(checksum) == 64:
        return sha256(data) == checksum
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest() == checksum


def _receipts(folder: Path) -> dict[str, str]:
    path = folder / _RECEIPT
    if not path.is_file():
        return {}
    with reading(path, "Delete its folder, and the files are downloaded again."):
        return {name: str(checksum) for name, checksum in read_object(path).items()}


def cache_root() -> Path:
    return Path(os.environ.get("HELM_FLAMES_CACHE") or platformdirs.user_cache_path("helm-flames"))


def cache_folder() -> Path:
    return cache_root() / "data"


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
    cached = cache_folder() / source.name
    if not cached.is_file() or _is_a_web_page(cached.read_bytes()):
        try:
            download(source, cached)
        except DataUnavailable as error:
            raise DataUnavailable(
                f"{error}\nGet that file on another machine and save it as {(folder or cache_folder()) / source.name}"
                ", or see docs/data.md for mirrors and proxies."
            ) from error
    return cached


def download(source: Source, path: Path) -> None:
    shown = re.sub(r"//[^/@]*@", "//", source.url)
    log.info("Downloading %s", source.name)
    fetched = _fetch_with_retries(source, shown)
    if _is_a_web_page(fetched.data):
        raise DataUnavailable(f"{shown} gave a web page, perhaps a proxy's login, in place of the file.")
    if fetched.checksum is None:
        log.warning("%s came without a hash, so it will be labelled custom.", shown)
    elif not _matches(fetched.data, fetched.checksum):
        raise DataUnavailable(f"The download of {shown} does not match its hash {fetched.checksum}, and was discarded.")
    elif source.checksum is None:
        receipts = _receipts(path.parent) | {f"{source.revision}/{source.remote_path}": fetched.checksum}
        write_file(path.parent / _RECEIPT, json_bytes(receipts))
    write_file(path, fetched.data)


def _fetch_with_retries(source: Source, shown: str) -> _Fetched:
    """The hub's client retries too, but not a 503 in reply to the download itself."""
    tries = 0
    while True:
        try:
            return _from_github(source) if source.checksum else _from_hub(source)
        except Exception as error:  # Each client raises its own errors, its HTTP library's and the system's.
            tries += 1
            status = getattr(getattr(error, "response", None), "status_code", None)
            may_pass = status in _PASSING_STATUSES or (status is None and tries < _TRIES_WITHOUT_A_REPLY)
            if tries == _TRIES or not may_pass:
                cause = f"HTTP {status}" if status else type(error).__name__
                raise DataUnavailable(f"Cannot download {shown} ({cause}).") from error
        time.sleep(FIRST_DELAY_SECONDS * 2 ** (tries - 1))


def _from_github(source: Source) -> _Fetched:
    import requests

    reply = requests.get(source.url, timeout=(10, 60))
    reply.raise_for_status()
    return _Fetched(reply.content, source.checksum)


def _from_hub(source: Source) -> _Fetched:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    keep_to_the_mirror()
    stated = get_hf_file_metadata(source.url).etag or ""
    disable_progress_bars("huggingface_hub.http_get")
    with tempfile.TemporaryDirectory() as folder:  # So that no cache keeps a file which fails our checks.
        path = hf_hub_download(
            source.repository,
            source.remote_path,
            repo_type="dataset",
            revision=source.revision,
            endpoint=hub_url(),
            local_dir=folder,
        )
        is_a_hash = re.fullmatch(r"[0-9a-f]{64}|[0-9a-f]{40}", stated)
        return _Fetched(Path(path).read_bytes(), stated if is_a_hash else None)
