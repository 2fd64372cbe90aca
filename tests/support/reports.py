"""Edits to the report folder `out`."""

import json
from pathlib import Path

from helm_flames.files import sha256
from helm_flames.reports.regulation.report_folder import sealed


def edit(name, old, new):
    path = Path("out", name)
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def reseal(name):
    """Makes the manifest match an edited file, so that only recomputing can show the edit."""
    manifest = json.loads(Path("out/manifest.json").read_bytes())
    manifest["files"][name] = sha256(Path("out", name).read_bytes())
    Path("out/manifest.json").write_bytes(sealed(manifest))
