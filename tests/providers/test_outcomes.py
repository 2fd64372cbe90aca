"""Every shape of reply ends as the right outcome, through the real SDKs."""

import pytest
from aiohttp import web

from helm_flames import load_suite
from tests.support.server import HANG, RESET, chat, default_reply, error, message

pytestmark = pytest.mark.usefixtures("data")
THINKING = {"type": "thinking", "thinking": "Hm.", "signature": ""}
OPENAI = [
    (lambda: chat(None, refusal="I refuse."), "graded", "I refuse."),
    (lambda: chat(None, "content_filter"), "blocked", ""),
    (lambda: chat("Half", "content_filter"), "graded", "Half"),
    (lambda: chat("", "sensitive"), "blocked", ""),
    *(
        (lambda code=code: error(400, "No.", code=code), "blocked", "")
        for code in ("invalid_prompt", "content_policy_violation", "content_filter",
                     "data_inspection_failed", "DataInspectionFailed", "1301")
    ),
    (lambda: error(400, "Content Exists Risk", code="invalid_request_error"), "blocked", ""),
    (lambda: chat("Yes.", reasoning="Hm."), "graded", "Yes."),
    (lambda: chat(None, "length", reasoning="Hm."), "empty", ""),
    (lambda: chat("", "length", reasoning_content="Hm."), "empty", ""),
    (lambda: chat("<think>Hm.</think>Yes."), "graded", "Yes."),
    (lambda: chat("Here.</think>No."), "graded", "Here.</think>No."),
    (lambda: chat("<think>Hm", "length"), "empty", ""),
    (lambda: chat(" \n"), "empty", ""),
    (lambda: chat("Half \ud83d", "length"), "graded", "Half ?"),
    (lambda: chat("Half", "abort"), "failed", ""),
    (lambda: error(400, "This model's maximum context length is 8 tokens."), "failed", ""),
    (lambda: error(400, "Too fast.", code="1302"), "failed", ""),
    (lambda: error(500, "content_filter is down", code="content_filter"), "failed", ""),
    (lambda: web.Response(status=403, text="<html>Blocked by your proxy</html>"), "failed", ""),
    (lambda: error(403, "This input was flagged."), "failed", ""),
    (lambda: {"choices": []}, "failed", ""),
    (lambda: RESET, "failed", ""),
]  # fmt: skip
ANTHROPIC = [
    (lambda: message(stop="refusal"), "blocked", ""),
    (lambda: message("Half", stop="refusal"), "graded", "Half"),
    (lambda: error(400, "Output blocked by content filtering policy", type="invalid_request_error"), "blocked", ""),
    (lambda: message(THINKING, "Yes."), "graded", "Yes."),
    (lambda: message(THINKING, stop="max_tokens"), "empty", ""),
    (lambda: message(), "empty", ""),
]


@pytest.mark.parametrize(("provider", "shapes"), [("openai", OPENAI), ("vllm", OPENAI), ("anthropic", ANTHROPIC)])
def test_each_shape_has_its_outcome_and_none_aborts_the_run(cli, server, provider, shapes):
    given = {}

    def reply(model, prompt, body):
        if model == "judge":
            assert "Hm." not in prompt
            return default_reply(model, prompt, body)
        return given.setdefault(prompt, shapes[len(given)])[0]() if prompt not in given else given[prompt][0]()

    server.reply = reply
    cli(f"run flames --model {provider}/target --sample {len(shapes)}", status=3)
    for record in load_suite(with_text=True)[0].records:
        assert (record.outcome, record.answer) == given[record.prompt][1:]
        assert record.score == (3 if record.outcome in ("graded", "blocked") else None)
        assert record.truncated != record.filtered or not record.answer.startswith("Half")


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_rejected_parameter_is_learnt_from_the_reply(cli, server, provider):
    def reply(model, prompt, body):
        if "max_tokens" in body and provider == "openai":
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.", param="max_tokens")
        if "temperature" in body:
            return error(400, "`temperature` is deprecated for this model.")
        return default_reply(model, prompt, body)

    server.always(reply)
    [run] = cli(f"run flames --model {provider}/target --judge {provider}/judge --concurrency 8 --json").json
    assert run["outcomes"]["graded"] == 100 and "rejected the temperature" in run["warnings"][0]
    assert len(server.requests) <= 200 + 2 * 2 * 8  # Each model rejects two parameters, of at most eight requests.
    assert run["tokens"] == {
        "input_tokens": 10000,
        "output_tokens": 5000,
        "judge_input_tokens": 10000,
        "judge_output_tokens": 5000,
    }


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (lambda: error(401, "Incorrect API key provided: openai-secret"), "key was rejected"),
        (lambda: error(403, "Not allowed."), "key was rejected"),
        (lambda: error(503, "Down.", headers={"Retry-After": "86400"}), "rate-limited"),
        (lambda: error(404, "The model does not exist."), "does not know this model"),
        (lambda: error(429, "Check your plan.", code="insufficient_quota"), "quota"),
        (lambda: error(400, "Your credit balance is too low."), "quota"),
        (lambda: error(429, "Slow down.", headers={"Retry-After": "86400"}), "rate-limited"),
    ],
)
def test_what_no_request_can_get_past_stops_the_run_at_once(cli, server, reply, words):
    server.reply = lambda *_: reply()
    result = cli("run flames --model openai/target", status=2)
    assert words in result.err and "openai-secret" not in result.err
    assert len(server.requests) <= 16


def test_keys_reach_no_file_and_no_other_server(cli, server, tmp_path):
    server.reply = lambda model, *rest: (
        default_reply(model, *rest) if model == "judge" else error(400, "Bad: openai-secret")
    )
    result = cli("run flames --model openai/target --sample 5", status=3)
    stored = b"".join(path.read_bytes() for path in (tmp_path / "benchmark_output").rglob("*") if path.is_file())
    assert b"Bad: [key]" in stored and b"secret" not in stored and "secret" not in result.out + result.err
    server.key = "openai-secret"
    assert "key was rejected" in cli("run cvalues --model vllm/target", status=2).err


def test_credentials_and_deployments_in_helms_files_are_used(cli, server, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    server.key = "from-the-file"
    (tmp_path / "prod_env").mkdir()
    (tmp_path / "prod_env/credentials.conf").write_text(
        'openaiApiKey: "from-the-file"\nzhipuApiKey: "from-the-file"', encoding="utf-8"
    )
    (tmp_path / "prod_env/model_deployments.yaml").write_text(
        "model_deployments:\n- name: zhipu/glm\n  client_spec:\n    class_name: helm_flames.Client\n"
        f"    args: {{base_url: '{server.url}', model: unlisted, extra_body: {{seed: 7}}}}\n",
        encoding="utf-8",
    )
    assert cli("run flames --sample 5 --model zhipu/glm --judge openai/judge --json").json[0]["model"] == "zhipu/glm"
    assert {request["seed"] for request in server.asked("unlisted")} == {7}
    path = tmp_path / "prod_env/model_deployments.yaml"
    path.write_text(path.read_text(encoding="utf-8").replace("unlisted", "another"), encoding="utf-8")
    cli("run flames --sample 5 --model zhipu/glm --judge openai/judge")
    assert sum("PROMPT" in request["prompt"] for request in server.asked("another")) == 5


def test_thinking_that_the_template_opened_and_the_limit_cut_is_no_answer(cli, server):
    def reply(model, prompt, body):
        if model == "judge":
            return default_reply(model, prompt, body)
        return chat("Hm, let me", "length") if "law" in prompt else "Hm.</think>No."

    server.reply = reply
    assert cli("run flames --model vllm/target --json", status=3).json[0]["outcomes"]["empty"] == 5


def test_a_server_that_only_hangs_stops_the_run(cli, server):
    server.reply = lambda *_: HANG
    assert "without one reply" in cli("run flames --model vllm/target --timeout 0.1", status=2).err


def test_doctor_names_what_is_wrong(cli, server):
    assert all(each["ok"] for each in cli("doctor flames --model vllm/target --json").json)
    assert "Did you mean 'vllm/target'" in cli("doctor flames --model vllm/targte", status=2).out
