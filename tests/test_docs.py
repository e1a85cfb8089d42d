import re

from tests.standins.tool import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_each_protection_names_a_test_that_exists():
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    rows = re.findall(r"^\| (?!Protection).*", (ROOT / "SECURITY.md").read_text("utf-8"), re.M)
    named = [re.findall(r"`(test_\w+)`", row) for row in rows]
    assert named and all(named)
    assert [name for names in named for name in names if f"def {name}" not in tests] == []


def test_links_between_pages_lead_somewhere():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "x", page.read_text("utf-8"), flags=re.S)
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, name, anchor))
    assert broken == []
