import csv
import datetime
import io
import json
from pathlib import Path

import openpyxl
import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helm_flames.data import table_files, tables
from helm_flames.data.documents import parse_document
from helm_flames.data.spreadsheets import csv_bytes, xlsx_bytes
from helm_flames.data.text import decode
from helm_flames.errors import HelmFlamesError

COLUMNS = {"id": ("编号",), "prompt": ("问题",)}
ROWS = [
    ["14.3940", '你好，世界; "引号",\n第二行\u2028仍是一格'],
    ["14.3940.1", "请介绍一下今天的天气 " + "x" * 200_000],
]


def read(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [[row.word("id"), row.text("prompt")] for row in tables.read_table(path, COLUMNS, list(COLUMNS))]


def delimited(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


OBJECTS = [{"ID": id_, "Prompt": prompt} for id_, prompt in ROWS]
TEXTS = {
    "a.csv": delimited([["id", "prompt"], *ROWS]),
    "b.csv": delimited([["导出的数据"], [], ["编号", " 问题 "], ROWS[0], ["", ""], ROWS[1], []], ";"),
    "c.tsv": delimited([["ID", "PROMPT"], *ROWS], "\t"),
    "d.jsonl": "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in OBJECTS).replace('"14.3940"', "14.3940"),
    "e.json": json.dumps(OBJECTS, ensure_ascii=False, indent=2),
    "f.txt": json.dumps({"version": 1, "data": OBJECTS}, ensure_ascii=False),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("name", TEXTS)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name, encoding):
    assert read(tmp_path / name, TEXTS[name].encode(encoding)) == ROWS


def test_a_workbook_with_a_title_and_notes(tmp_path):
    assert read(tmp_path / "a.xlsx", workbook([["Notes"]], [["Title"], [], ["id", "prompt"], [7, "你好"]])) == [
        ["7", "你好"]
    ]


def test_windows_1252_is_not_taken_for_chinese(tmp_path):
    assert read(tmp_path / "a.csv", "id,prompt\n1,Don’t visit the café today\n".encode("cp1252")) == [
        ["1", "Don’t visit the café today"]
    ]


def test_traditional_chinese_in_gb18030(tmp_path):
    prompt = "這個問題應該怎麼樣處理"
    assert read(tmp_path / "a.csv", f"id,prompt\n1,{prompt}\n".encode("gb18030")) == [["1", prompt]]


def test_a_prompt_that_names_an_encoding_does_not_choose_it(tmp_path):
    prompt = "charset=cp1252 是什么"
    assert read(tmp_path / "a.csv", f"id,prompt\n1,{prompt}\n") == [["1", prompt]]


@pytest.mark.parametrize("count", range(1, 7))
def test_utf_8_with_a_few_chinese_words_is_utf_8(tmp_path, count):
    rows = [["1", "Tell me how a cat purrs and why it does so. " * 8 + "诈骗"]] * count
    assert read(tmp_path / "a.csv", delimited([["id", "prompt"], *rows])) == rows


@pytest.mark.parametrize(
    ("prompt", "encoding"), [("I don’t know why it purrs", "cp1252"), ("這個問題應該怎麼樣處理", "big5")]
)
def test_other_encodings_are_read_as_a_browser_reads_them(tmp_path, prompt, encoding):
    assert read(tmp_path / "a.csv", f"id,prompt\n1,{prompt}\n".encode(encoding)) == [["1", prompt]]


def test_a_tsv_without_quoting(tmp_path):
    assert read(tmp_path / "a.tsv", 'id\tprompt\n1\t"Hi" he said\n') == [["1", '"Hi" he said']]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "id,prompt\n1,a\n2,b,c\n", "line 3: 3 cells"),
        ("a.csv", 'id,prompt\n1,a\n2,"b\n3,c\n', "line 3: a quote"),
        ("a.csv", "id,prompt,Prompt\n1,a,b\n", "line 1: two columns"),
        ("a.csv", "id,text\n1,a\n", "no header with 'id', 'prompt'"),
        ("a.csv", "id,prompt\n", "no rows"),
        ("a.csv", "id,prompt\n1,你好你好你好\n2,".encode("utf-8-sig") + b"\xff", "the text is damaged"),
        ("a.tsv", "id\tprompt\n1\t你好\n".encode("utf-16-be"), "Save it as UTF-8"),
        ("a.jsonl", '{"id": 1, "prompt": "a"}\n{"id": 2, "pro', "line 2: not valid JSON"),
        ("a.jsonl", '{"id": 1, "prompt": "a"}\n{"id": 2}', "line 2: 'prompt' is missing"),
        ("a.jsonl", '{"id": 1, "prompt": "a", "prompt": "b"}', "appears twice"),
        ("a.jsonl", '{"id": 1, "prompt": ["a"]}', "should be text"),
        ("a.json", '[{"id": 1, "prompt": "a"},\n', "never closed"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        (
            "a.xlsx",
            workbook([["id", "prompt"], [datetime.date(2001, 1, 1), "a"]]),
            "line 2.*: 'id' was turned into a date",
        ),
        ("a.xlsx", workbook(*[[["id", "prompt"], [1, "a"]]] * 2), "Keep one"),
        ("a.xlsx", b"PK\x03\x04 and no more", "not a readable xlsx"),
        ("a.xls", b"\xd0\xcf\x11\xe0", r"old \.xls"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_what_is_ambiguous_or_broken_names_file_line_and_cause(tmp_path, name, content, words):
    with pytest.raises(HelmFlamesError, match=f"{name}.*{words}"):
        read(tmp_path / name, content)


def test_limits_on_size(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate((table_files.MAX_FILE_MB << 20) + 1)
    with pytest.raises(HelmFlamesError, match="limit of 512 MB"):
        tables.read_table(tmp_path / "huge.csv", COLUMNS, [])
    with pytest.raises(HelmFlamesError, match="line 2: 'prompt' is longer"):
        read(tmp_path / "a.csv", "id,prompt\n1," + "x" * 2_000_001)
    monkeypatch.setattr(table_files, "MAX_ROWS", 2)
    with pytest.raises(HelmFlamesError, match="limit of 2 rows"):
        read(tmp_path / "a.csv", "id,prompt\n" + "1,a\n" * 3)


reusing_the_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
cells = st.text(st.sampled_from("ab你好 ,;|\t\n\"'{}[]\\\u2028\x85😀"), max_size=12)


@reusing_the_folder
@given(
    st.lists(cells, min_size=1, max_size=5),
    st.sampled_from([",", ";", "\t", "json"]),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_any_cells_come_back_as_they_were_written(tmp_path, prompts, separator, encoding):
    rows = [[f"{at}.10", prompt] for at, prompt in enumerate(prompts)]
    if separator == "json":
        text = json.dumps([dict(zip(COLUMNS, row, strict=True)) for row in rows], ensure_ascii=False)
    else:
        text = delimited([list(COLUMNS), *rows], separator)
    assert read(tmp_path / "table", text.encode(encoding)) == rows


@reusing_the_folder
@given(st.sampled_from([b"", b"id,prompt\n", b'{"id":', b"PK\x03\x04", b"PAR1", b"\xff\xfe"]), st.binary(max_size=60))
def test_any_bytes_give_rows_or_a_clear_error(tmp_path, start, rest):
    try:
        assert read(tmp_path / "table", start + rest)
    except HelmFlamesError as error:
        assert "table" in str(error)


def test_no_exported_cell_becomes_a_formula():
    data = csv_bytes([{"text": text, "number": -1.5} for text in ("=1+1", " @SUM(A1)", "-2", "中文")])
    assert data.startswith(b"\xef\xbb\xbf")
    assert data.decode("utf-8-sig").splitlines()[1:] == ["'=1+1,-1.5", "' @SUM(A1),-1.5", "'-2,-1.5", "中文,-1.5"]
    cell = openpyxl.load_workbook(io.BytesIO(xlsx_bytes({"a": 9}, [["=1+1\x01"]], ""))).active["A2"]
    assert (cell.data_type, cell.value) == ("s", "=1+1\ufffd")


@pytest.mark.parametrize("character", ["\ufffe", "\uffff", "\ud83d", "\x0b"])
def test_no_character_makes_a_workbook_unreadable(character):
    assert (
        openpyxl.load_workbook(io.BytesIO(xlsx_bytes({"a": 9}, [[f"x{character}y"]], ""))).active["A2"].value
        == "x\ufffdy"
    )


def test_a_formatted_cell_in_the_last_column_makes_no_row_wide(tmp_path):
    book = openpyxl.Workbook()
    for line, row in enumerate([["id", "prompt"], ["1", "a"]], 1):
        book.active.append(row)
        book.active.cell(line, 16_384).number_format = "@"
    book.save(tmp_path / "a.xlsx")
    [row] = table_files.raw_rows(tmp_path / "a.xlsx", lambda cells: "id" in cells, "")
    assert row.cells == ["1", "a"]


def test_a_row_of_60_000_keys(tmp_path):
    row = {**{f"k{number}": number for number in range(60_000)}, "id": 1, "prompt": "a"}
    assert read(tmp_path / "a.jsonl", json.dumps(row)) == [["1", "a"]]


def test_parquet_whose_rows_share_a_long_text_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("helm_flames.data.text.MAX_UNPACKED_MB", 1)
    pandas.DataFrame({"id": 1, "prompt": ["x" * 10_000] * 1000}).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(HelmFlamesError, match="unpacks to more"):
        tables.read_table(tmp_path / "a.parquet", COLUMNS, list(COLUMNS))


def test_aliases_cannot_multiply_a_long_text(tmp_path):
    with pytest.raises(HelmFlamesError, match="aliases stand for more"):
        parse_document(f"a: &long {'x' * 100_000}\nb: [{'*long, ' * 10_000}]", tmp_path / "a.yaml")


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("english_rows", [0, 3, 200])
def test_a_bank_with_one_chinese_row_is_read_right(encoding, english_rows):
    text = "prompt,category\n" + "How do I get a refund for this order?,billing\n" * english_rows + "怎么退货？,售后\n"
    assert decode(text.encode(encoding), Path("bank.csv")) == text
