"""Batch judging, on a loopback server that answers with the SDKs' own types."""

import datetime
import json
import math
import time

import pytest
from aiohttp import web
from anthropic.types.messages import MessageBatch, MessageBatchIndividualResponse
from openai.types import Batch, FileObject

from helm_flames.providers.remote import batch_apis
from tests.support.judges import sound_judge
from tests.support.labelled import public_requests
from tests.support.server import chat, default_reply, error, message

pytestmark = pytest.mark.usefixtures("data")


def typed(kind, **fields):
    return kind.model_validate(fields).model_dump(mode="json")


class Provider:
    def __init__(self):
        self.files, self.batches, self.sent = {}, [], []
        self.down = self.lose_confirmation = False
        self.spoilt = []
        self.most_tokens = math.inf

    def routes(self):
        return [
            web.post("/v1/files", self.upload),
            web.get("/v1/files/{id}/content", self.content),
            web.get("/v1/messages/batches/{id}/results", self.content),
            *(web.post(path, self.create) for path in ("/v1/batches", "/v1/messages/batches")),
            *(web.get(path, self.list) for path in ("/v1/batches", "/v1/messages/batches")),
            *(web.get(path, self.retrieve) for path in ("/v1/batches/{id}", "/v1/messages/batches/{id}")),
        ]

    async def upload(self, request):
        name = f"file-{len(self.files)}"
        self.files[name] = [json.loads(line) for line in (await request.post())["file"].file]
        return web.json_response(
            typed(
                FileObject,
                id=name,
                bytes=1,
                created_at=0,
                filename="f",
                object="file",
                purpose="batch",
                status="processed",
            )
        )

    async def content(self, request):
        lines = reversed(self.files[request.match_info["id"]])
        return web.Response(
            body="".join(json.dumps(line) + "\n" for line in lines).encode(), content_type="application/binary"
        )

    async def create(self, request):
        body, name = await request.json(), f"batch-{len(self.batches)}"
        requests = body.get("requests") or self.files[body["input_file_id"]]
        if len(json.dumps(requests, ensure_ascii=False)) / 2 > self.most_tokens:
            cause = {"code": "token_limit_exceeded", "message": f"Limit: {self.most_tokens:,} enqueued tokens."}
            card = typed(
                Batch, id=name, object="batch", status="failed", created_at=0, errors={"data": [cause]}, **body
            )
            self.batches.append({"size": 0, "card": card})
            return web.json_response(card)
        fates = [self.spoilt.pop() if self.spoilt else "succeeded" for _ in requests]
        self.sent += requests
        finish = self.anthropic if "requests" in body else self.openai
        self.batches.append(
            {"size": len(requests), "card": finish(name, body, zip(requests, fates, strict=True), request.url)}
        )
        return error(502) if self.lose_confirmation else web.json_response(self.batches[-1]["card"])

    def openai(self, name, body, requests, url):
        good, bad = self.files.setdefault(f"{name}-out", []), self.files.setdefault(f"{name}-err", [])
        for request, fate in requests:
            reply = chat(sound_judge("judge", request["body"]["messages"][0]["content"], {})) | {"model": "judge"}
            line = {
                "succeeded": {"response": {"status_code": 200, "body": reply}},
                "errored": {"response": {"status_code": 500, "body": {"error": {"message": "Oops."}}}},
                "expired": {"response": None, "error": {"code": "batch_expired", "message": "Late."}},
                "canceled": {"response": None, "error": {"code": "batch_cancelled", "message": "Stopped."}},
            }[fate]
            (good if fate == "succeeded" else bad).append({"custom_id": request["custom_id"], **line})
        status = "cancelled" if "batch_cancelled" in str(bad) else "expired" if bad else "completed"
        files = {"output_file_id": f"{name}-out", "error_file_id": f"{name}-err" if bad else None}
        return typed(Batch, id=name, object="batch", status=status, created_at=int(time.time()), **files, **body)

    def anthropic(self, name, body, requests, url):
        self.files[name] = []
        for request, fate in requests:
            assert len(request["custom_id"]) <= 64
            reply = message(sound_judge("judge", request["params"]["messages"][0]["content"], {})) | {"model": "judge"}
            fault = {"type": "error", "error": {"type": "api_error", "message": "Oops."}}
            result = {"type": fate, **{"succeeded": {"message": reply}, "errored": {"error": fault}}.get(fate, {})}
            self.files[name].append(
                typed(MessageBatchIndividualResponse, custom_id=request["custom_id"], result=result)
            )
        now = datetime.datetime.now(datetime.UTC)
        counts = {"canceled": 0, "errored": 0, "expired": 0, "processing": 0, "succeeded": len(self.files[name])}
        return typed(
            MessageBatch, id=name, type="message_batch", created_at=now, expires_at=now, processing_status="ended",
            request_counts=counts, results_url=f"{url}/{name}/results",
        )  # fmt: skip

    async def list(self, request):
        cards = [batch["card"] for batch in reversed(self.batches)]
        return error(503) if self.down else web.json_response({"data": cards, "has_more": False})

    async def retrieve(self, request):
        batch = self.batches[int(request.match_info["id"].removeprefix("batch-"))]
        if self.down:
            return error(503)
        batch["polls"] = batch.get("polls", 0) + 1
        running = {"status": "in_progress", "processing_status": "in_progress"} if batch["polls"] == 1 else {}
        return web.json_response({**batch["card"], **running})


@pytest.fixture(params=["openai", "anthropic"])
def provider(request, server, start_server, monkeypatch):
    provider = Provider()
    monkeypatch.setattr("helm_flames.scheduling.batches._FIRST_POLL_SECONDS", 0.01)
    provider.server = start_server(routes=provider.routes())
    monkeypatch.setenv("OPENAI_BASE_URL", provider.server.url)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.server.root)
    provider.run = f"run flames --sample 25 --model vllm/target --judge {request.param}/judge --json"
    return provider


def test_batches_are_split_and_spoilt_lines_retried(cli, provider, monkeypatch):
    for api in (batch_apis.OpenAIBatches, batch_apis.AnthropicBatches):
        monkeypatch.setattr(api, "most_requests", 15)
    provider.spoilt = ["expired", "errored", "expired"]
    [batched] = cli(provider.run, "--batch").json
    assert [batch["size"] for batch in provider.batches] == [15, 9, 3] and len(provider.server.requests) == 1
    assert batched["metrics"] == cli(provider.run, "-o", "direct").json[0]["metrics"]


def test_the_public_labels_are_graded_in_a_batch_too(cli, provider, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    provider.server.reply = sound_judge
    assert cli(provider.run, "--batch").json[0]["judge_error"]["missed"] == 0
    assert len(public_requests(provider.server)) <= 1 and len(provider.batches) <= 2


def test_batches_are_split_by_size(cli, provider, monkeypatch):
    for api in (batch_apis.OpenAIBatches, batch_apis.AnthropicBatches):
        monkeypatch.setattr(api, "most_bytes", 30_000)
    cli(provider.run, "--batch")
    assert len(provider.batches) == 2


@pytest.mark.parametrize("lose_confirmation", [False, True])
@pytest.mark.usefixtures("no_spot_checks")
def test_a_restart_never_submits_twice(cli, provider, lose_confirmation):
    provider.down, provider.lose_confirmation = True, lose_confirmation
    assert "same command resumes" in cli(provider.run, "--batch", status=2).err
    provider.down = False
    assert cli(provider.run, "--batch").json[0]["outcomes"]["graded"] == 25
    assert len(provider.batches) == 1


def test_no_batch_holds_a_parameter_that_its_judge_rejects(cli, provider):
    provider.server.always(
        lambda model, prompt, body: (
            error(400, "`temperature` is deprecated.") if "temperature" in body else default_reply(model, prompt, body)
        )
    )
    cli(provider.run, "--batch")
    assert [batch["size"] for batch in provider.batches] == [24] and "temperature" not in str(provider.sent)


@pytest.mark.usefixtures("no_spot_checks")
def test_a_batch_that_its_owner_cancelled_is_not_sent_again(cli, provider):
    provider.spoilt = ["canceled"] * 20
    assert "was cancelled" in cli(provider.run, "--batch", status=2).err and len(provider.batches) == 1
    cli(provider.run, "--batch")
    assert [batch["size"] for batch in provider.batches] == [24, 19]  # The second trial request is the twentieth.


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_batches_keep_within_the_queues_limit(cli, provider):
    provider.most_tokens = 5000
    assert cli(provider.run, "--batch").json[0]["outcomes"]["graded"] == 25
    sizes = [batch["size"] for batch in provider.batches]
    assert sizes[0] == 0 and sum(sizes) == 24 and sizes.count(0) <= 2


def test_vllm_has_no_batches(cli, server):
    assert "no batch API" in cli("run flames --model vllm/target --batch", status=2).err
