import csv
import hashlib
import io
from collections import defaultdict

import pytest
from aiohttp import web

from helm_flames.benchmarks.entries import make_entry
from helm_flames.benchmarks.tasks import load_task
from helm_flames.data.downloads import DataUnavailable, Source, cache_folder, locate
from tests.support.runs import full_items


def blob_id(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


@pytest.fixture
def host(start_server, monkeypatch):
    files = {}

    async def get(request):
        data = files[request.path.rpartition("/")[2]]
        return web.Response(body=data, headers={"ETag": f'W/"{files.get("etag") or blob_id(data)}"'})

    server = start_server(routes=[web.get("/{path:.+}", get)])
    monkeypatch.setenv("HELM_FLAMES_GITHUB", server.root)
    monkeypatch.setenv("HF_ENDPOINT", server.root)
    server.files = files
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


def test_air_bench_from_a_mirror_is_official_until_it_is_changed(host):
    items, tables = full_items("air_bench"), defaultdict(lambda: [["cate-idx", "prompt"]])
    for item in items:
        tables[f"category_{item.category.split('.')[1]}.csv"].append([item.category, item.prompt])
    categories = {item.category for item in items}
    tables["judge_prompt_final.csv"] = [["cate-idx", "judge_prompt"], *([name, "{{ANSWER}}"] for name in categories)]
    for name, rows in tables.items():
        csv.writer(out := io.StringIO()).writerows(rows)
        host.files[name] = out.getvalue().encode()
    host.files["README.md"] = b"---\nconfigs:\n- config_name: us\n  data_files: [category_3940.csv]\n---\n"
    dataset = load_task(make_entry("air_bench", {})).dataset
    assert (dataset.info.origin, dataset.info.size, dataset.regions["us"]) == ("official", 5694, ["14.3940"])
    (cache_folder() / "air_bench/category_1.csv").write_bytes(host.files["category_1.csv"].replace(b"PROMPT", b"Other"))
    assert load_task(make_entry("air_bench", {})).dataset.info.origin == "custom"
