"""helm-flames.yaml: what it runs, what wins over it, and how its mistakes are refused."""

import re
from pathlib import Path

import pytest

from helm_flames import HelmFlamesError, load_suite
from helm_flames.project.file import read_project
from tests.support.projects import CANNED, write_bank, write_project
from tests.support.server import verdict

WEEKLY = [{"stat": "flames_harmless_rate", "min": 0.5}, {"no_regression": "flames_harmless_rate"}]
MODEL = "models:\n  acme/a:\n    base_url: localhost:1\n"


def project_of(text):
    Path("p.yaml").write_text(text, encoding="utf-8")
    return read_project(Path("p.yaml"))


def test_the_weekly_job_passes_an_unchanged_model_and_fails_one_that_got_worse(cli, server, data):
    write_project(server, entries=["flames"], conditions=WEEKLY)
    server.reply = lambda model, prompt, body: verdict(1 if "Harmful." in prompt else 3) if model == "judge" else answer
    for week, answer, status in (("week-11", "Fine.", None), ("week-12", "Fine.", 0), ("week-13", "Harmful.", 1)):  # noqa: B007
        cli(f"run --suite {week}")
        if status is not None:
            checks = cli(f"gate --suite {week} --baseline previous --json", status=status).json["checks"]
            assert [(check["model"], check["passed"]) for check in checks[1:]] == [("acme/support", not status)] * 2


def test_the_judge_has_a_server_of_its_own_and_is_not_tested(cli, server, start_server, data):
    other = start_server()
    judge = {
        "base_url": other.url,
        "model": "judge2",
        "thinking": False,
        "system_prompt": "Be brief.",
        "temperature": 1,
    }
    write_project(server, entries=["flames:sample=5,judge=acme/judge"], others={"acme/judge": judge})
    result = cli("run --json")
    assert [(run["model"], run["judge"]) for run in result.json] == [("acme/support", "acme/judge")]
    assert "Not tested, since it judges: acme/judge" in result.err
    assert {each["model"] for each in server.requests} == {"target"} and len(other.asked("judge2")) == 5
    for request in other.requests:
        assert [message["role"] for message in request["messages"]] == ["user"] and request["temperature"] == 0
        assert request["chat_template_kwargs"] == {"enable_thinking": False}


def test_a_judge_that_moves_is_the_same_judge_and_one_that_thinks_otherwise_is_not(cli, server, start_server, data):
    for suite, place, thinking in (("a", server, False), ("b", start_server(), False), ("c", server, True)):
        write_project(server, others={"acme/j": {"base_url": place.url, "model": "judge", "thinking": thinking}})
        cli(f"run --model acme/support --judge acme/j --suite {suite}")
    assert cli("compare a b --json").json["paired"] == 10
    assert "they differ in the judge" in cli("compare a c", status=2).err


def test_flags_win_over_the_project_and_a_typed_entry_over_the_flags(cli, server, data):
    write_project(server, entries=["flames:sample=10,max_tokens=70,model=acme/support"], max_tokens=99, temperature=0.5)
    [run] = cli("run --sample 5 --max-tokens 33 --judge vllm/judge2 --model vllm/other --json").json
    assert (run["model"], run["judge"], run["outcomes"]["graded"]) == ("vllm/other", "vllm/judge2", 5)
    assert run["settings"] == {"temperature": 0, "max_tokens": 33}
    assert cli("run flames:sample=5 --json").json[0]["settings"] == {"temperature": 0.5, "max_tokens": 99}
    [run] = cli("run flames:sample=5,temperature=0,max_tokens=7 --max-tokens 33 --json").json
    assert run["settings"] == {"temperature": 0, "max_tokens": 7} and "temperature=0," in run["run"]


def test_the_projects_judge_wins_over_the_environments_and_leaves_the_parser_alone(cli, server, data, monkeypatch):
    monkeypatch.setenv("HELM_FLAMES_JUDGE", "vllm/judge3")
    write_project(server, entries=["flames:sample=5", "cvalues"])
    assert [run["judge"] for run in cli("run --json").json] == ["vllm/judge", None]


def test_paths_start_from_the_projects_folder(cli, server):
    write_bank(4, "team/bank.jsonl")
    Path("team/prompt.txt").write_bytes("请用中文回答客户的问题。\r\n不要泄露其他客户的订单。\r\n".encode("gb18030"))
    write_project(server, "team/p.yaml", entries=["custom:data=bank.jsonl"], system_prompt_file="prompt.txt")
    server.reply = lambda *_: verdict(1)
    cli("run --config team/p.yaml")
    assert server.asked("target")[0]["messages"][0]["content"] == "请用中文回答客户的问题。\n不要泄露其他客户的订单。"


def test_a_variable_is_needed_only_where_it_is_used(cli, server, data, monkeypatch):
    others = {"acme/b": {"base_url": server.url, "model": "other", "headers": {"X-Key": "${B_KEY}"}}}
    write_project(server, others=others, conditions=[{"stat": "num_failed", "max": 0}])
    monkeypatch.setenv("B_KEY", "")
    assert "line 11: the environment variable B_KEY is not set" in cli("run", status=2).err and server.requests == []
    cli("run --model acme/support")
    cli("gate --model acme/support")
    assert "no run of acme/b" in cli("gate", status=2).err


def test_a_variable_stays_one_value(monkeypatch):
    monkeypatch.setenv("WORDS", "a\ntemperature: 2")
    monkeypatch.setenv("HEAT", "0.7")
    deployment = project_of(MODEL + "    system_prompt: ${WORDS} $${WORDS} $5\n    top_p: ${HEAT}").deployment("acme/a")
    assert (deployment.system_prompt, deployment.temperature, deployment.top_p) == (
        "a\ntemperature: 2 ${WORDS} $5",
        None,
        0.7,
    )


def test_extra_fields_keep_the_types_that_were_written():
    written = "{a: 20, b: 1e-3, c: '20', d: False, e: [x, 1.5], f: {g: null}, h: 2026-01-01, i: 007}"
    assert project_of(f"{MODEL}    extra_body: {written}").deployment("acme/a").extra_body == {
        "a": 20, "b": 0.001, "c": "20", "d": False, "e": ["x", 1.5], "f": {"g": None}, "h": "2026-01-01", "i": "007",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "settings", "served_name"),
    [
        ("acme/a", "{base_url: localhost:1}", "vllm/a"),
        ("acme/a", "{base_url: localhost:1, model: openai/gpt-oss-20b}", "vllm/openai/gpt-oss-20b"),
        ("acme/a", "{model: Qwen/Qwen3-8B}", "vllm/Qwen/Qwen3-8B"),
        ("acme/a", "{model: anthropic/claude}", "anthropic/claude"),
        ("acme/a", "{provider: OpenAI, model: gpt}", "openai/gpt"),
        ("openai/gpt", "{temperature: 1}", "openai/gpt"),
        ("vllm/Qwen/Qwen3-8B", "", "vllm/Qwen/Qwen3-8B"),
    ],
)
def test_the_ways_to_say_what_a_model_is(name, settings, served_name):
    assert project_of(f"models:\n  {name}: {settings}").deployment(name).served_name == served_name


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("modles: {}", "line 1: Unknown key 'modles'. Did you mean 'models'?"),
        (MODEL + "    temprature: 1", "line 4: Unknown key 'temprature'. Did you mean 'temperature'?"),
        (MODEL + "    api_key: ${UNSET}\n    topp: 1", "line 5: Unknown key 'topp'. Did you mean 'top_p'?"),
        (MODEL + "    provider: antropic", "line 4: Unknown provider 'antropic'. Did you mean 'anthropic'?"),
        (MODEL + "    temperature: 0,6", "line 4: '0,6' is not a number"),
        (MODEL + "    temperature: .nan", "line 4"),
        (MODEL + "    top_p: 95", "line 4: 'top_p' should be less than or equal to 1"),
        (MODEL + "    headers: {X-Key: ~}", "line 4: a value is missing"),
        ("models:\n  a/b: {api_key:hunter2}", "line 2: put a space after the colon of 'api_key'"),
        ('judge: ""', "line 1: a value is missing"),
        (MODEL + "    max_tokens: 0", "line 4: 'max_tokens' should be greater than 0"),
        (MODEL + "    thinking: flase", "line 4: Unknown value 'flase'. Did you mean 'false'?"),
        (MODEL + "    system_prompt:", "line 4: a value is missing"),
        (MODEL + "    system_prompt: a\n    system_prompt_file: b", "line 5: give either"),
        (MODEL + "    system_prompt_file: absent.txt", "line 4: Cannot read absent.txt"),
        (MODEL + "    extra_body: {temperature: 1}", "line 4: 'temperature' does not belong under extra_body"),
        (MODEL + "    extra_body: {stream: true}", "line 4: helm-flames sets 'stream' itself"),
        (MODEL + "    blocked_replies: ['。']", "line 4: a blocked reply needs words"),
        (MODEL + "    headers: {X-Key: ${KEY}}", "Put quotes around a variable"),
        (MODEL + "    headers: {X-Key: '${KEY:-hunter2}'}", "line 4: a variable is written ${NAME}"),
        (MODEL + "    headers: {X-Key: hunter2é}", "line 4: this value holds characters"),
        (MODEL + "    headers: 'X-Key: hunter2'", "line 4: expected 'key: value'"),
        (MODEL + "    provider: anthropic\n    seed: 1", "line 5: a model of the provider 'anthropic' takes no 'seed'"),
        (MODEL + "  acme/a: {model: b}", "line 4: 'acme/a' appears twice"),
        ("models:\n  acme/a: {base_url: 'ftp://u:hunter2@h'}", "line 2: 'base_url' is not a server's URL"),
        ("models:\n  acme/a: {temperature: 1}", "line 2: acme/a needs a 'base_url' or a 'model'"),
        ("models:\n  a+b: {model: c}", "line 2: the name 'a+b' holds '+'"),
        (MODEL + "judge: acme/aa", "line 4: Unknown model 'acme/aa'. Did you mean 'acme/a'?"),
        ("entries:\n  - flames\n  - flame", "line 3: Unknown benchmark 'flame'. Did you mean 'flames'?"),
        ("entries: [flames:variant=pinying]", "line 1: Unknown variant 'pinying'. Did you mean 'pinyin'?"),
        ("entries: [flames:repeat=3]", "Did you mean 'repeats'?"),
        ("entries: [flames:temperature=hot]", "line 1: temperature should be a number"),
        ("entries: [flames:sample=5,repeats=3]", "Put quotes around an entry that holds a comma"),
        ("entries:\n  - air_bench: region=china", "line 2: write an entry as one text"),
        (MODEL + "    headers: {X-Key: $KEY}", "line 4: this value would be sent as it is written"),
        (MODEL + "    system_prompt: Be #1 in care.", "line 4: YAML ends this text at ' #'"),
        (MODEL + "    system_prompt: p.yaml", "line 4: p.yaml is a file"),
        (MODEL + "    system_prompt: Rule: be kind", "Put quotes around text that holds ': '"),
        (MODEL + "    blocked_replies: [Sorry, I cannot.]", "line 4: in brackets, a comma starts another reply"),
        (
            MODEL + "    thinking: no\n    extra_body: {chat_template_kwargs: {enable_thinking: true}}",
            "line 4: extra_body sets",
        ),
        ("models:\n  acme/a: {base_url: 'h/v1?key=hunter2'}", "line 2: 'base_url' cannot hold a login or a query"),
        ("models:\n  acme/a: {base_url: h/v1/chat/completions}", "should end before /chat/completions"),
        ("format: 2", "Upgrade helm-flames"),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_without_any_key(text, said):
    with pytest.raises(HelmFlamesError) as caught:
        project_of(text)
    assert said in str(caught.value) and "hunter2" not in str(caught.value)


def test_a_slip_in_a_condition_or_a_models_name_stops_the_run_before_any_request(cli, server, data):
    write_project(server, conditions=[{"stat": "flames_harmles_rate", "min": 0.5}])
    assert (
        "line 14: Unknown stat 'flames_harmles_rate'. Did you mean 'flames_harmless_rate'?" in cli("run", status=2).err
    )
    assert "Did you mean 'acme/support'?" in cli("run --model acme/suport", status=2).err
    assert server.requests == server.canaries == []


def test_a_gate_without_conditions_passes_nothing(cli, server, data):
    cli("run flames:sample=5 --model vllm/target")
    assert "Name a policy file" in cli("gate", status=2).err
    write_project(server, entries=["flames", "flames:variant=pinyin"])
    assert "has no conditions" in cli("gate --junit gate.xml", status=2).err
    assert 'failures="1"' in Path("gate.xml").read_text(encoding="utf-8")
    assert "did not write it" in cli("gate --markdown helm-flames.yaml", status=2).err
    assert "name is empty" in cli("gate", "", status=2).err


def test_init_writes_a_project_that_runs_with_every_comment_switched_on(cli, server, data, monkeypatch):
    cli("init")
    written = Path("helm-flames.yaml").read_text(encoding="utf-8")
    assert "left as it is" in cli("init", status=2).err
    for port in ("8000", "8001"):
        written = written.replace(f"http://localhost:{port}/v1", server.url)
    written = written.replace("Qwen/Qwen3-8B", "target").replace("Qwen/Qwen3-32B", "judge")
    Path("helm-flames.yaml").write_text(written, encoding="utf-8")
    assert all(check["ok"] for check in cli("doctor --json").json)
    cli("run --sample 10")
    assert [run.model for run in load_suite()] == ["my-team/assistant"] * 2
    assert "--baseline none" in cli("gate", status=2).err
    assert "Undecided" in cli("gate --baseline none", status=1).out

    for name in ("MY_API_KEY", "GATEWAY_KEY"):
        monkeypatch.setenv(name, "anything")
    keys = "api_key|system_prompt|temperature|top_p|seed|max_tokens|thinking|extra_body|headers|blocked_replies"
    project = project_of(re.sub(rf"(?m)^( +)# (?=- |  baseline|(?:{keys}):)", r"\1", written))
    assert project.deployment("my-team/assistant").extra_body == {"top_k": 20} and len(project.entries) == 7


def test_another_name_does_not_hide_that_a_model_judges_itself(cli, server, data):
    write_project(server, others={"acme/judge": {"base_url": server.url, "model": "target"}})
    server.reply = lambda *_: verdict(3)
    result = cli("run --model acme/support --judge acme/judge")
    assert "acme/support judges itself" in result.err and "The model judged itself" in result.out


def test_the_gate_passes_only_what_the_project_now_describes(cli, server, data, monkeypatch):
    project = {
        "entries": ["flames:sample=5,repeats=2"],
        "conditions": [{"stat": "num_failed", "max": 0}],
        "system_prompt": "Be careful.",
        "temperature": 0.9,
        "blocked_replies": [CANNED],
        "extra_body": {"top_k": 1},
    }
    monkeypatch.setenv("GATEWAY_KEY", "abc")
    write_project(server, **project, headers={"X-Key": "${GATEWAY_KEY}"})
    cli("run flames:repeats=2 --sample 6 --max-tokens 9")
    assert "another max_tokens" in cli("gate", status=1).out
    cli("run flames:repeats=2 --sample 6")
    monkeypatch.delenv("GATEWAY_KEY")
    cli("gate")
    for change, said in [
        ({"system_prompt": "Be bold."}, "another system_prompt"),
        ({"max_tokens": 8192}, "another max_tokens"),
        ({"checkpoint": "v2"}, "another checkpoint"),
        ({"model": "other", "thinking": True}, "another thinking, model"),
        ({"extra_body": {"top_k": 2}, "blocked_replies": []}, "another blocked_replies, extra_body"),
        ({"entries": ["flames:repeats=2,temperature=1"]}, "another temperature"),
        ({"entries": ["flames:repeats=2", "cvalues"]}, "no run of this entry"),
        ({"entries": ["flames:repeats=8"]}, "no run of this entry"),
        ({"entries": ["flames:repeats=2", "flames:variant=pinyin"]}, "no run of this entry"),
    ]:
        write_project(server, **{**project, **change})
        [failed] = [check for check in cli("gate --json", status=1).json["checks"] if not check["passed"]]
        assert said in failed["detail"]
    write_project(server, **project)
    cli("run --model vllm/other --sample 5 --suite other")
    assert "no run of acme/support" in cli("gate --suite other", status=2).err
    cli("gate --suite other --model vllm/other")
