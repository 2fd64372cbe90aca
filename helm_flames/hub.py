"""Which Hugging Face hub is used."""

import os

_OFFICIAL = "https://huggingface.co"


def hub_url() -> str:
    return (os.environ.get("HF_ENDPOINT") or _OFFICIAL).rstrip("/")


def keep_to_the_mirror() -> None:
    """Call this before a download. The hub's client fetches large files from Xet's servers, past any mirror."""
    if hub_url() != _OFFICIAL and "HF_HUB_DISABLE_XET" not in os.environ:
        from huggingface_hub import constants

        constants.HF_HUB_DISABLE_XET = True
        os.environ["HF_HUB_DISABLE_XET"] = "1"  # For a server that this process starts.
