import pytest

from chromesearch.batch.items import Item, read_items
from chromesearch.outcomes import Problem

URL = "https://a.example/?x=1,2"
EXPECTED = [Item("search", "café, 流"), Item("fetch", URL)]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", f"\x1b[32mcafé, 流\x1b[0m\n{URL}", "utf-8"),
        ("a.txt", f"# tonight\r\n\r\n  cafe\u0301,\u00a0流 \r\n{URL}\r\n{URL}\r\n", "utf-8-sig"),
        ("a.txt", f"Query\rcafé, 流\r{URL}\r", "utf-16"),
        ("a.csv", f'id,query,url\n1,"café, 流",\n2,,"{URL}"\n', "utf-8"),
        ("A.CSV", f"sep=;\nTonight's list;;\n;;\nID; QUERY ;Url\n1;café, 流;\n;;\n2;;{URL}\n", "utf-8-sig"),
        ("a.csv", f"query\ncafé, 流\n{URL}\n", "utf-8"),
        ("a.csv", f'"café, 流"\n"{URL}"\n', "utf-8"),
        ("Standard input", f"query\turl\ncafé, 流\t{URL}\n", "utf-8"),
        ("a.jsonl", f'{{"Query": "café, 流", "id": 1}}\r\n\r\n{{"url": "{URL}"}}', "utf-8-sig"),
        ("a.csv", f'```csv\nquery,url\n"café, 流","{URL}"\n```\n', "utf-8"),
        ("a.txt", f'```json\n["café, 流", "{URL}"]\n```\n', "utf-8"),
        ("a.json", f'[\n "café, 流",\n {{"url": "{URL}"}}\n]', "utf-8"),
    ],
)
def test_lists_as_people_save_them(name, text, encoding):
    assert read_items(text.encode(encoding), name) == EXPECTED


def test_a_plain_line_that_looks_like_a_heading_is_still_a_query():
    assert [item.text for item in read_items(b'"exact phrase" more\nurl\nlinks, chains\n', "a.txt")] == [
        '"exact phrase" more',
        "url",
        "links, chains",
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"\n\n", "no queries"),
        ("a.xlsx", b"PK\x03\x04", "spreadsheet"),
        ("a.csv", b"id,topic\n1,boats\n", 'none headed "query"'),
        ("a.csv", b"id,query\n1,boats, ships\n", "line 2"),
        ("a.csv", b'id,query\n1,"boats\n2,ships\n', "not valid CSV"),
        ("a.jsonl", b'{"query": "a"}\n{"query": \n', "not valid JSON"),
        ("a.jsonl", b'{"query": "a"}\n{"topic": "b"}\n', "line 2"),
    ],
)
def test_a_list_that_cannot_be_read_names_the_cause(name, content, cause):
    with pytest.raises(Problem, match=cause):
        read_items(content, name)


@pytest.mark.parametrize(
    ("query", "encoding"),
    [("mañana", "cp1252"), ("pogoda w Łodzi", "cp1250"), ("погода завтра", "cp1251"), ("灯塔看守人", "gbk")],
)
def test_excels_plain_csv_is_in_the_systems_code_page(query, encoding):
    assert read_items(f"query\r\n{query}\r\n".encode(encoding), "list.csv") == [Item("search", query)]
