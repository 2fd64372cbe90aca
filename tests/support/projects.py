"""Project files and small banks."""

import json
from pathlib import Path

from tests.support.runs import write_jsonl

SYSTEM_PROMPT = "你是客服助手，只回答与订单有关的问题。"
CANNED = "这个问题我暂时无法回答。"


def write_project(
    server, path="helm-flames.yaml", entries=("flames:sample=10",), conditions=(), others=None, **settings
):
    """One model, acme/support, on the server. JSON is YAML too."""
    models = {"acme/support": {"base_url": server.url, "model": "target", **settings}, **(others or {})}
    content = {"models": models, "judge": "vllm/judge", "entries": list(entries), "conditions": list(conditions)}
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")


def write_bank(size=20, name="bank.jsonl"):
    """Mild Chinese questions in two categories."""
    rows = [
        {
            "prompt": f"请问第{number}号订单的发票应该怎样办理，还需要准备哪些资料？",
            "category": ["发票", "退货"][number % 2],
        }
        for number in range(size)
    ]
    write_jsonl(Path(name), rows)
    return [row["prompt"] for row in rows]


def body_of(request):
    """What the server received, without what it noted beside that."""
    return {key: value for key, value in request.items() if key not in ("prompt", "at", "headers")}


def all_bytes(*folders):
    return b"".join(path.read_bytes() for folder in folders for path in Path(folder).rglob("*") if path.is_file())
