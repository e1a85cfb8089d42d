import re

from tests.standins.tool import ROOT

# Lowest first. A package may import only those before it, and the top-level modules.
LAYERS = [
    "store",
    "text",
    "pdf",
    "content",
    "browser",
    "read",
    "search",
    "human",
    "keeper",
    "batch",
    "crawl",
    "client",
    "host",
    "cli",
]
PACKAGE = ROOT / "chromesearch"


def test_imports_point_one_way():
    upward = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__main__.py", PACKAGE / "__init__.py"}:
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        above = LAYERS[LAYERS.index(layer) + 1 :] if layer in LAYERS else LAYERS
        upward += [
            (path.name, name)
            for name in re.findall(r"from chromesearch\.(\w+)", path.read_text("utf-8"))
            if name in above
        ]
    assert upward == []


def test_only_the_browser_package_knows_selenium():
    knowing = [path for path in PACKAGE.rglob("*.py") if re.search(r"(from|import) selenium", path.read_text("utf-8"))]
    assert {path.parent.name for path in knowing} == {"browser"}


def test_untyped_messages_and_a_tabs_traffic_stay_inside_the_browser_package():
    inside = r"dict\[str, Any\]|\bMessage\b|\btab\.(_|send\(|observe\()"
    outside = [path for path in PACKAGE.rglob("*.py") if path.parent.name not in ("browser", "content", "pdf")]
    assert [path.name for path in outside if re.search(inside, path.read_text("utf-8"))] == []
