"""Bundled resources, hashes, format versions, and writes that appear whole or not at all."""

import hashlib
import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

import orjson
import yaml

from helm_flames.errors import DamagedFile, HelmFlamesError

Json = dict[str, Any]
T = TypeVar("T")

_SHORT_HASH_LENGTH = 8
_AT_FDCWD = -100
_RENAME_EXCHANGE = 2
FAST_YAML = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def bundled(name: str) -> Path:
    """A path under taxonomy/, judge_templates/ or run_specs/: inside the wheel, or beside a checkout's package."""
    package = Path(str(resources.files("helm_flames")))
    in_wheel = package / "_bundled"
    root = in_wheel if in_wheel.is_dir() else package.parent
    return root / name


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: Any) -> str:
    """A stable hash of plain data. Stored formats depend on it, so it must not change."""
    return sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS))


def short(hashed: str) -> str:
    """The start of a hash, which is enough to tell apart the few things that a person sees side by side."""
    return hashed[:_SHORT_HASH_LENGTH]


def well_formed(text: str) -> str:
    """Replaces lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode("utf-8")


def shortened(name: str, limit: int) -> str:
    """A name of at most `limit` bytes. What is cut off stays distinct through a hash."""
    return _cut(name, limit, hashed=name)


def safe_name(text: str, limit: int = 60) -> str:
    """Text as one harmless component of a file name, of at most `limit` bytes."""
    return _cut(re.sub(r"[^\w.+@-]", "_", text).lstrip(".") or "_", limit, hashed=text)


def _cut(name: str, limit: int, hashed: str) -> str:
    if len(name.encode()) <= limit:
        return name
    ending = f"-{short(digest(hashed))}"
    return name.encode()[: limit - len(ending)].decode(errors="ignore") + ending


def loads(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return json.loads(data)  # Other encoders let lone surrogates through.


def read_json(path: Path) -> Any:
    try:
        return loads(path.read_bytes())
    except ValueError as error:
        raise DamagedFile(f"{path} is damaged: {error}") from error


@contextmanager
def reading(path: Path, cure: str) -> Iterator[None]:
    """Turns whatever a damaged stored file raises into an error that names it."""
    try:
        yield
    except (OSError, LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else getattr(error, "strerror", None) or error
        raise DamagedFile(f"{path} is damaged or half written ({cause}). {cure}") from error


def read_object(path: Path) -> Json:
    """For use inside `reading`."""
    content = loads(path.read_bytes())
    if not isinstance(content, dict):
        raise ValueError("it holds no JSON object")
    return content


def typed(kind: type[T], stored: Mapping[str, Any]) -> T:
    """A dataclass from its stored fields. Raises `ValueError` if one is missing or has another type."""
    import dacite

    try:
        return dacite.from_dict(kind, dict(stored), dacite.Config(cast=[Enum]))
    except dacite.MissingValueError as error:
        raise ValueError(f"it lacks '{error.field_path}'") from error
    except dacite.DaciteError as error:
        raise ValueError(f"'{getattr(error, 'field_path', kind.__name__)}' has the wrong type") from error


def json_bytes(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def read_versioned(path: Path, newest: int) -> Json:
    """An object whose key `format` has its version."""
    stored = read_object(path)
    check_format(stored.get("format"), newest, path)
    return stored


def check_format(found: object, newest: int, what: object) -> None:
    """Accepts every version from 1 to `newest`, since what one release stored must open in all later ones."""
    if not isinstance(found, int) or found < 1:
        raise DamagedFile(f"{what} states no valid format: it has {found!r} where a version such as 1 belongs.")
    if found > newest:
        raise HelmFlamesError(
            f"{what} has format {found}, and this helm-flames reads formats up to {newest}. Upgrade helm-flames."
        )


def _scratch_name(path: Path) -> Path:
    return path.parent / f".partial-{uuid.uuid4().hex[:12]}"


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """An empty, hidden folder on the same disk, which is removed afterwards."""
    scratch = _scratch_name(beside.resolve())
    scratch.mkdir(parents=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_file(path: Path, data: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = _scratch_name(path)
    try:
        scratch.write_bytes(data.encode() if isinstance(data, str) else data)
        os.replace(scratch, path)
    except OSError as error:
        error.filename = str(path)  # The user knows nothing of the scratch file.
        raise
    finally:
        scratch.unlink(missing_ok=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swaps two folders in one step, where the system can."""
    import ctypes

    try:
        rename = ctypes.CDLL(None).renameat2
    except (AttributeError, OSError, TypeError):
        return False
    return bool(rename(_AT_FDCWD, os.fsencode(first), _AT_FDCWD, os.fsencode(second), _RENAME_EXCHANGE) == 0)


def replace_folder(new: Path, path: Path) -> None:
    """Moves a folder to `path`, and deletes any that was there."""
    if not path.exists():
        new.rename(path)
    elif _exchange(new, path):
        shutil.rmtree(new, ignore_errors=True)
    else:
        old = path.rename(_scratch_name(new))
        try:
            new.rename(path)
        except OSError:
            old.rename(path)
            raise
        shutil.rmtree(old, ignore_errors=True)
