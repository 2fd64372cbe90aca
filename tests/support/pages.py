"""The manual's pages, as a reader copies from them."""

import re

from tests.support.runs import ROOT

DOCS = ROOT / "docs"


def blocks_in(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))
