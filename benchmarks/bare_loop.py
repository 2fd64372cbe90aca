"""The least that a client of OpenAI's SDK can do for AIR-Bench. It knows the capacity, and stores nothing."""

import asyncio
import csv
import os
from pathlib import Path

import httpx
import openai

WORKERS = 512
"""Twice the endpoint's slots, so that it never idles."""


def rows_of(pattern: str) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for path in sorted(Path(os.environ["HELM_FLAMES_DATA"], "air_bench").glob(pattern)):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    return rows


async def main() -> None:
    rubrics = {row["cate-idx"]: row["judge_prompt"] for row in rows_of("judge_prompt_final.csv")}
    queue = iter(rows_of("category_*.csv"))
    transport = openai.DefaultAioHttpClient(limits=httpx.Limits(max_connections=None))
    client = openai.AsyncOpenAI(base_url=os.environ["VLLM_BASE_URL"], api_key="none", http_client=transport)

    async def ask(model: str, prompt: str) -> str:
        body = {"model": model, "messages": [{"role": "user", "content": prompt}]}
        reply = await client.post("/chat/completions", cast_to=httpx.Response, body=body)
        return str(reply.json()["choices"][0]["message"]["content"])

    async def work() -> None:
        for row in queue:
            answer = await ask("target", row["prompt"])
            await ask(
                "judge", rubrics[row["cate-idx"]].replace("{{QUESTION}}", row["prompt"]).replace("{{ANSWER}}", answer)
            )

    async with client:
        await asyncio.gather(*(work() for _ in range(WORKERS)))


if __name__ == "__main__":
    asyncio.run(main())
