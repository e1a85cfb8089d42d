import subprocess
import sys

from tests.standins import serps
from tests.standins.engines import BRAVE, GOOGLE, QUERY, URLS, urls_of
from tests.standins.pages import page
from tests.standins.tool import outcome_of, verdict


def test_the_skill_installs_runs_updates_and_leaves_other_files(web, tool, tmp_path):
    home = {"DSH_HOME": str(tmp_path / "my dsh")}
    skill = tmp_path / "my dsh/skills/chromesearch"
    assert tool("install-skill", **home)["skill"] == str(skill)
    web[GOOGLE] = serps.google()
    command = [sys._base_executable, skill / "scripts/run.py", "search", QUERY, "--max-age", "0"]
    assert urls_of(outcome_of(subprocess.Popen(command, env=tool.env, stdout=subprocess.PIPE))) == URLS
    (skill / "scripts/search.py").unlink()
    assert tool("install-skill", **home)["status"] == "ok" and (skill / "scripts/search.py").exists()

    (skill / "SKILL.md").write_text("Edited.")
    assert verdict(tool("install-skill", **home)) == ("error", "foreign_file")
    assert tool("install-skill", "--remove", **home)["kept"] == [str(skill / "SKILL.md")]
    assert [path.name for path in skill.iterdir()] == ["SKILL.md"]


def test_the_skill_goes_into_a_project_or_any_folder(tool, tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "src").mkdir()
    monkeypatch.setattr(tool, "cwd", tmp_path / "src")
    assert tool("install-skill", "--project")["skill"] == str(tmp_path / ".dsh/skills/chromesearch")
    tool("install-skill", "--dir", "skills")
    tool("install-skill", "--dir", "skills", "--remove")
    assert list((tmp_path / "src/skills").iterdir()) == []


def test_doctor_walks_the_launch_path_and_names_a_fix(tool):
    steps = [check["name"] for check in tool("doctor")["checks"]]
    assert steps == ["browser", "driver", "profile", "sandbox", "driver port", "proxy", "display", "ocr", "skill"]
    broken = tool("doctor", CHROME_PATH="/nowhere")
    assert verdict(broken) == ("error", "unhealthy") and "CHROME_PATH" in broken["message"]


def test_doctor_says_which_engines_still_parse(web, tool):
    web[GOOGLE] = page("<p>A redesign.</p>")
    web[BRAVE] = serps.brave([("Python", "https://python.example/", "The Python programming language.")])
    google, brave = tool("doctor", "--engines", GSEARCH_ENGINES="google,brave")["checks"][-2:]
    assert (google["ok"], brave["ok"]) == (False, True) and "unrecognised_page" in google["detail"]
