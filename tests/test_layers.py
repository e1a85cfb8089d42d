import re

from tests.standins.tool import ROOT

# Lowest first. A package may import only those before it, and the top-level modules.
LAYERS = ["store", "text", "pdf", "content", "browser", "read", "search", "human", "keeper", "batch", "host", "cli"]
PACKAGE = ROOT / "chromesearch"


def test_imports_point_one_way():
    upward = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__main__.py"}:
        layer = path.relative_to(PACKAGE).parts[0]
        above = LAYERS[LAYERS.index(layer) + 1 :] if path.parent != PACKAGE else LAYERS
        upward += [
            (path.name, name)
            for name in re.findall(r"from chromesearch\.(\w+)", path.read_text("utf-8"))
            if name in above
        ]
    assert upward == []


def test_only_the_browser_package_knows_selenium():
    knowing = [path for path in PACKAGE.rglob("*.py") if re.search(r"(from|import) selenium", path.read_text("utf-8"))]
    assert {path.parent.name for path in knowing} == {"browser"}
