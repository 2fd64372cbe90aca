"""The input files of providers' batches, for answers that are made elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from helm_flames.benchmarks.entries.tasks import Task
from helm_flames.core import ROOM
from helm_flames.data.tables import read_table
from helm_flames.outputs import write_output
from helm_flames.providers.remote.batch_apis import openai_batch_file
from helm_flames.providers.reply_shapes import REASONING_MODELS
from helm_flames.providers.tools import chat_messages, chat_tools


def read_batch_prompts(path: Path) -> dict[str, str]:
    """The user's last message in each request of a batch's input file, by the request's id."""
    prompts = {}
    for row in read_table(path, {"custom_id": (), "body": ("params",)}, ["custom_id", "body"]):
        try:
            from_user = [message for message in row.values["body"]["messages"] if message["role"] == "user"]
            content = from_user[-1]["content"]
            if not isinstance(content, str):
                content = "".join(part["text"] for part in content)
        except (LookupError, TypeError):
            raise row.error("not a chat request with a user's message.") from None
        prompts[row.word("custom_id")] = content
    return prompts


def write_batch_input(path: Path, tasks: Sequence[Task], model: str) -> None:
    """The prompts as a batch whose output `grade` knows by its ids."""
    files = []
    for task in tasks:
        settings = {} if REASONING_MODELS.match(model) else {"temperature": 0}
        if task.entry.max_tokens != ROOM:
            settings["max_completion_tokens"] = task.entry.max_tokens
        bodies = {}
        for item in task.items:
            tools = {"tools": chat_tools(item.tools)} if item.tools else {}
            bodies[item.id] = {"model": model, "messages": chat_messages(item.messages), **tools, **settings}
        files.append(openai_batch_file(bodies))
    write_output(path, b"".join(files), "batch input")
