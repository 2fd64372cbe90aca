import pytest

pytestmark = pytest.mark.usefixtures("data")


def test_a_dry_run_asks_nothing_and_shows_an_unknown_price_as_unknown(cli, server):
    line = "run flames --model vllm/target --judge openai/gpt-4o-2024-11-20 --dry-run"
    plan = cli(line, "--json").json
    tested, judge = plan["models"]
    assert (plan["requests"], plan["cost"], tested["cost"], tested["output_tokens"]) == (200, None, None, 100_000)
    assert judge["cost"] > 0 and judge["price_source"].startswith("genai-prices")
    assert "unknown" in cli(line).out
    assert cli(line, "--json", "--price", "vllm/target=0,10").json["cost"] == pytest.approx(1 + judge["cost"])
    assert server.requests == []


@pytest.mark.usefixtures("no_spot_checks")
def test_max_cost_is_never_passed_and_the_run_resumes(cli, server):
    line = "run flames --model vllm/target --judge openai/judge --price openai/judge=100,100"
    assert "same command resumes" in cli(line, "--max-cost", 1, status=3).err
    assert 0.7 < len(server.asked("judge")) * 0.015 <= 1
    cli(line, "--max-cost", 1)
    assert len(server.asked("judge")) == 100


def test_max_cost_needs_a_price(cli, server):
    assert (
        "--price openai/judge" in cli("run flames --model vllm/target --judge openai/judge --max-cost 1", status=2).err
    )
    assert "not a price" in cli("run flames --model vllm/target --price x=nan,1", status=2).err


def test_a_dry_run_counts_the_exam_and_the_public_labels_once(cli, server, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    line = "run flames --model vllm/target --model vllm/other --dry-run --json"
    assert (cli(line).json["requests"], cli(line, "--no-exam").json["requests"]) == (464, 400)
