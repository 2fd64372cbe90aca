"""Who may reach `browse`, and what it does with a request that no page of its own would send."""

import re
import socket
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from helm_flames import load_suite
from tests.support.runs import store_run


def request(method, address, **options):
    return httpx.request(method, address, trust_env=False, verify=False, **options)  # Plain HTTP needs no certificates.


@pytest.fixture
def address(browse):
    store_run("air_bench", 1, l3="10.32")
    return browse()


def form_of(address):
    """The address and the fields of a valid overruling, and the Origin that goes with them."""
    root = f"http://{urlsplit(address).netloc}"
    link = re.search(r'<li><a href="([^"]*item=[^"]*)"', request("GET", address).text)[1].replace("&amp;", "&")
    seen = re.search(r'name="answer" value="(\w+)"', request("GET", root + link).text)[1]
    return f"{root}/overrule{link[1:]}", {"answer": seen, "score": "0", "note": "why", "labeller": "Ann"}, root


def test_only_its_own_page_with_the_token_gets_or_changes_anything(address):
    parts = urlsplit(address)
    page = request("GET", address)
    assert parts.hostname == "127.0.0.1" and "PROMPT" in page.text
    assert (
        "default-src 'none'" in page.headers["Content-Security-Policy"] and page.headers["Cache-Control"] == "no-store"
    )
    assert not re.search(r'(?:href|src|action)="(?![/#]|data:,)|//', page.text)
    assert request("GET", address, headers={"Host": "localhost:9000"}).status_code == 200  # Through a tunnel.
    post, fields, origin = form_of(address)
    refused = [
        request("GET", origin),
        request("GET", address[:-1]),
        request("GET", f"{origin}/?token=令牌"),
        request("GET", address, headers={"Host": f"example.invalid:{parts.port}"}),
        request("GET", address, headers={"Host": "127.0.0.1.example.invalid"}),
        request("GET", address, headers={"Origin": "http://example.invalid"}),
        request("POST", post, data=fields),
        request("POST", post, data=fields, headers={"Origin": "null"}),
        request("POST", post, data=fields, headers={"Origin": "http://127.0.0.1:1"}),
        request("POST", post.replace("token=", "token=x"), data=fields, headers={"Origin": origin}),
    ]
    assert [(each.status_code, "PROMPT" in each.text) for each in refused] == [(403, False)] * len(refused)
    assert not load_suite()[0].people.overrulings
    assert request("POST", post, data=fields, headers={"Origin": origin}).status_code == 303
    assert len(load_suite()[0].people.overrulings) == 1


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="needs Linux's table of sockets")
def test_it_listens_on_loopback_alone(address):
    tables = "".join(path.read_text(encoding="ascii") for path in Path("/proc/net").glob("tcp*"))
    assert re.findall(rf"(\w+):{urlsplit(address).port:04X} \S+ 0A ", tables) == ["0100007F"]


def test_bad_input_gets_a_message_and_stores_nothing(address):
    post, fields, origin = form_of(address)
    for change in ({"score": "2"}, {"score": "1"}, {"score": "nan"}, {"score": ""}, {"note": " "}, {"labeller": ""}):
        reply = request("POST", post, data=fields | change, headers={"Origin": origin})
        assert reply.status_code == 400 and 'role="alert"' in reply.text, change
    assert not list(Path("benchmark_output").rglob("labels"))
    statuses = {
        "page=-1": 200,
        "page=²": 200,
        "score=x": 404,
        "run=x": 404,
        "item=x": 404,
        "lang=x": 400,
        "change=x": 400,
    }
    assert {query: request("GET", f"{address}&{query}").status_code for query in statuses} == statuses


def test_a_port_that_is_taken_is_named(cli):
    store_run("air_bench", 1, l3="10.32")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in cli("browse --port", taken.getsockname()[1], status=2).err


def test_a_stale_page_cannot_replace_an_overruling_that_it_did_not_show(address):
    post, fields, origin = form_of(address)
    assert request("POST", post, data=fields, headers={"Origin": origin}).status_code == 303
    for change in ({"score": "0.5"}, {"undo": ""}):
        assert "labelled meanwhile" in request("POST", post, data=fields | change, headers={"Origin": origin}).text
    assert [each.score for each in load_suite()[0].people.overrulings.values()] == [0]


def test_a_rerun_of_the_baseline_is_picked_up(browse):
    store_run("air_bench", 1, l3="10.32", suite="old")
    store_run("air_bench", 0, l3="10.32")
    worse = browse("--baseline", "old") + "&change=worse"
    assert "Answers: 75" in request("GET", worse).text
    store_run("air_bench", 0, l3="10.32", suite="old")
    assert "No answer matches" in request("GET", worse).text


def test_a_form_that_is_sent_twice_is_stored_once_and_one_with_an_old_token_gives_its_note_back(address):
    post, fields, origin = form_of(address)
    assert [request("POST", post, data=fields, headers={"Origin": origin}).status_code for _ in "12"] == [303, 303]
    assert len(list(Path("benchmark_output/labels").iterdir())) == 1
    stale = request("POST", post.replace("token=", "token=x"), data={"note": "<b>想法"}, headers={"Origin": origin})
    assert stale.text.endswith("<b>想法") and stale.headers["Content-Type"].startswith("text/plain")


def test_a_new_run_needs_no_restart_and_the_chinese_page_has_chinese_errors(address):
    store_run("flames", 3, dimension="legality")
    assert "Flames" in request("GET", address).text
    for query in ("score=x", "run=x", "item=x", "under=xq", "under=eu-ai-act:x", "under=网络钓鱼x"):
        [error] = re.findall(r'role="alert">(.*)</p>', request("GET", f"{address}&lang=zh&{query}").text)
        assert error.endswith(("。", "？")) and not re.search(r"[a-z]+ [a-z]+|英文", error), error
