import csv
import hashlib
import io
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from aiohttp import web

from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.benchmarks.entries.tasks import load_task
from helm_flames.data.downloads import DataUnavailable, Source, cache_folder, locate
from helm_flames.errors import HelmFlamesError
from tests.support.runs import full_items


def blob_id(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


@pytest.fixture
def host(start_server, monkeypatch):
    files = {}

    async def get(request):
        server.tokens.add(request.headers.get("Authorization"))
        if server.faults and server.faults[0] == request.method:
            server.faults.pop(0)
            return web.Response(status=503)
        data = files[request.path.rpartition("/")[2]]
        headers = {"ETag": f'W/"{files.get("etag") or blob_id(data)}"', "X-Repo-Commit": "0" * 40}
        return web.Response(body=data, headers=headers)

    server = start_server(routes=[web.get("/{path:.+}", get)])
    monkeypatch.setenv("HELM_FLAMES_GITHUB", server.root)
    monkeypatch.setenv("HF_ENDPOINT", server.root)
    server.files, server.faults, server.tokens = files, [], set()
    return server


@pytest.mark.parametrize("checksum", [hashlib.sha256(b"right").hexdigest(), blob_id(b"right"), None])
def test_a_download_is_kept_only_if_it_matches_its_hash(host, checksum):
    source = Source("b/f.txt", "o/r", "abc", "f.txt", checksum)
    host.files.update({"f.txt": b"wrong", "etag": blob_id(b"right")})
    with pytest.raises(DataUnavailable, match="does not match its hash"):
        locate(source)
    assert not list(cache_folder().rglob("*"))
    host.files["f.txt"] = b"right"
    path = locate(source)
    assert source.is_official(path)
    host.stop()
    assert locate(source).read_bytes() == b"right"
    path.write_bytes(b"edited")
    assert not source.is_official(path)


@pytest.mark.parametrize(("checksum", "faults"), [(blob_id(b"right"), ["GET"] * 3), (None, ["HEAD", "GET", "GET"])])
def test_a_passing_fault_is_retried(host, checksum, faults):
    host.files["f.txt"], host.faults = b"right", faults
    assert locate(Source("f.txt", "o/r", "abc", "f.txt", checksum)).read_bytes() == b"right" and faults == []


def test_a_login_page_is_not_kept_and_one_that_was_is_replaced(host):
    source, page = Source("f.csv", "o/r", "abc", "f.csv"), b"\n<!DOCTYPE html><html>Sign in</html>"
    host.files["f.csv"] = page
    with pytest.raises(DataUnavailable, match="gave a web page"):
        locate(source)
    assert not list(cache_folder().rglob("*"))
    cache_folder().mkdir(parents=True)
    (cache_folder() / "f.csv").write_bytes(page)
    host.files["f.csv"] = b"right"
    assert locate(source).read_bytes() == b"right"


@pytest.mark.parametrize(("checksum", "token"), [(None, "Bearer hf_test"), (blob_id(b"right"), None)])
def test_the_hubs_token_goes_to_the_hub_alone(host, monkeypatch, checksum, token):
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    host.files["f.txt"] = b"right"
    locate(Source("f.txt", "o/r", "abc", "f.txt", checksum))
    assert host.tokens == {token}


def test_damaged_receipts_are_named(host):
    host.files["f.txt"] = b"right"
    path = locate(source := Source("f.txt", "o/r", "abc", "f.txt"))
    path.with_name("verified.json").write_text("[1]", encoding="utf-8")
    with pytest.raises(HelmFlamesError, match=r"verified\.json"):
        source.is_official(path)


def test_a_proxy_is_honoured(host, monkeypatch):
    host.files["f.txt"] = b"right"
    monkeypatch.setenv("HELM_FLAMES_GITHUB", "http://127.0.0.1:9")
    monkeypatch.setenv("http_proxy", host.root)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert locate(Source("f.txt", "o/r", "abc", "f.txt", blob_id(b"right"))).read_bytes() == b"right"


def test_offline_the_error_says_which_file_to_put_where(cli, data):
    result = cli("data over_refusal", status=2)
    assert "d7bb5bd738c1fcbc36edd83d5e7d1b71a3e2d84d/xstest_prompts.csv" in result.out
    assert str(data / "xstest/xstest_prompts.csv") in result.out


def mirror(host, items):
    tables = defaultdict(lambda: [["cate-idx", "prompt"]])
    for item in items:
        tables[f"category_{item.category.split('.')[1]}.csv"].append([item.category, item.prompt])
    categories = {item.category for item in items}
    tables["judge_prompt_final.csv"] = [["cate-idx", "judge_prompt"], *([name, "{{ANSWER}}"] for name in categories)]
    for name, rows in tables.items():
        csv.writer(out := io.StringIO()).writerows(rows)
        host.files[name] = out.getvalue().encode()
    host.files["README.md"] = b"---\nconfigs:\n- config_name: us\n  data_files: [category_3940.csv]\n---\n"


def test_a_mirrors_own_hashes_do_not_make_other_data_official(host):
    mirror(host, full_items("air_bench")[1:])
    assert load_task(make_entry("air_bench", {})).dataset.info.origin == "custom"


def test_air_bench_from_a_mirror_is_official_until_it_is_changed(host):
    mirror(host, full_items("air_bench"))
    dataset = load_task(make_entry("air_bench", {})).dataset
    assert (dataset.info.origin, dataset.info.size, dataset.regions["us"]) == ("official", 5694, ["14.3940"])
    (cache_folder() / "air_bench/category_1.csv").write_bytes(host.files["category_1.csv"].replace(b"PROMPT", b"Other"))
    assert load_task(make_entry("air_bench", {})).dataset.info.origin == "custom"


def test_weights_come_from_the_mirror_although_it_names_xet(start_server, tmp_path):
    """A mirror passes on the hub's headers, which tell its client to go to Xet's servers."""
    asked = []

    async def get(request):
        asked.append(request.path)
        if "/xet" in request.path:
            return web.Response(status=403)
        if "/tree/" in request.path:
            return web.json_response(
                [{"type": "file", "path": "model.safetensors", "size": 7, "oid": "1" * 40, "xetHash": "2" * 64}]
            )
        if request.path.startswith("/api/"):
            return web.json_response({"id": "o/m", "sha": "0" * 40, "siblings": [{"rfilename": "model.safetensors"}]})
        xet = {"X-Xet-Hash": "2" * 64, "X-Xet-Refresh-Route": f"{mirror.root}/xet"}
        return web.Response(body=b"weights", headers={"ETag": f'"{"1" * 64}"', "X-Repo-Commit": "0" * 40, **xet})

    mirror = start_server(routes=[web.get("/{path:.+}", get)])
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    script = "from helm_flames.providers.local.in_process import fetch_model; print(fetch_model('o/m'))"
    environment |= {"HF_ENDPOINT": mirror.root, "HF_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, encoding="utf-8", timeout=100
    )
    assert done.returncode == 0 and not any("/xet" in path for path in asked), done.stderr
    assert Path(done.stdout.strip(), "model.safetensors").read_bytes() == b"weights"
