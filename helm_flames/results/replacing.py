"""What becomes of a run whose folder a new run is about to take."""

import logging
import shutil
from pathlib import Path

from helm_flames.errors import HelmFlamesError
from helm_flames.files import json_bytes, read_json, short, write_file
from helm_flames.results.folders import SPEC_FILE, manifest_in, read_spec
from helm_flames.results.manifest import Manifest

log = logging.getLogger(__name__)


def set_aside_other_weights(folder: Path, incoming: Manifest) -> None:
    """Keeps a run of other weights from being overwritten, by renaming it after them.

    A run of the incoming weights that was set aside earlier is brought back, so that its labels are kept.
    """
    try:
        spec = read_spec(folder)
    except HelmFlamesError:  # A half-written run is there to be replaced.
        spec = None
    present = manifest_in(spec, folder)
    if present and present.identity != incoming.identity:
        _rename(folder, _aside(folder, present))
        log.warning(
            "%s held a run of other weights, which is kept as %s. Name checkpoints with --checkpoint or "
            "HELM_FLAMES_CHECKPOINT.",
            folder.name,
            _aside(folder, present).name,
        )
    elif present and (present.judge_identity, present.rubrics) != (incoming.judge_identity, incoming.rubrics):
        log.warning("%s is replaced, though its judge's weights or its rubrics were others.", folder.name)
    if _aside(folder, incoming).is_dir() and not (folder / SPEC_FILE).exists():
        _rename(_aside(folder, incoming), folder)


def _aside(folder: Path, manifest: Manifest) -> Path:
    return folder.with_name(f"{folder.name},weights={short(manifest.identity)}")


def _rename(source: Path, target: Path) -> None:
    """HELM expects a run's spec to bear its folder's name."""
    shutil.rmtree(target, ignore_errors=True)
    source.rename(target)
    write_file(target / SPEC_FILE, json_bytes({**read_json(target / SPEC_FILE), "name": target.name}))
