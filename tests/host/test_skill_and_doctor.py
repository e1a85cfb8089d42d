import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from tests.standins import serps
from tests.standins.engines import BRAVE, GOOGLE, QUERY, URLS, urls_of
from tests.standins.pages import page
from tests.standins.tool import COMMAND, ROOT, outcome_of, verdict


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


@pytest.mark.parametrize(
    ("host", "of_user", "in_project", "moved"),
    [
        ("claude", ".claude/skills", ".claude/skills", {"CLAUDE_CONFIG_DIR": "skills"}),
        ("codex", ".agents/skills", ".agents/skills", {}),
        ("opencode", ".config/opencode/skills", ".opencode/skills", {"XDG_CONFIG_HOME": "opencode/skills"}),
        ("agents", ".agents/skills", ".agents/skills", {}),
    ],
)
def test_each_host_gets_the_skill_where_it_looks_and_nothing_of_dshs(fresh, tmp_path, host, of_user, in_project, moved):
    fresh.env |= dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path / "home"))
    fresh.cwd = tmp_path
    (tmp_path / ".git").mkdir()

    def install(*flags, **variables):
        return Path(fresh("install-skill", "--host", host, *flags, **variables)["skill"])

    skill = install()
    assert skill == tmp_path / "home" / of_user / "chromesearch"
    assert {path.name for path in skill.iterdir()} == {"SKILL.md", "scripts", ".installed.json"}
    assert install("--project") == tmp_path / in_project / "chromesearch"
    for variable, below in moved.items():
        assert install(**{variable: str(tmp_path / "moved")}) == tmp_path / "moved" / below / "chromesearch"
    assert install("--remove") == skill and not skill.exists()


def test_installing_from_a_temporary_environment_says_that_a_sandbox_hides_it(fresh):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        paths = sysconfig.get_paths("venv", vars={"base": folder})
        Path(paths["purelib"], "ours.pth").write_text(f"{ROOT}\n{sysconfig.get_path('purelib')}")
        python = [Path(paths["scripts"], Path(sys.executable).name), "-m", "chromesearch"]
        installing = subprocess.Popen([*python, "install-skill", "--dir", fresh.profile], stdout=subprocess.PIPE)
        (note,) = outcome_of(installing)["notes"]
        assert str(Path(folder).resolve()) in note and "sandbox" in note


def test_a_script_with_no_python_of_its_own_uses_the_command_on_the_path(tool, tmp_path):
    skill = Path(tool("install-skill", "--dir", tmp_path)["skill"])
    (skill / "scripts/python-path.txt").unlink()
    # -S keeps out a chromesearch that this Python may have.
    command = [sys._base_executable, "-S", skill / "scripts/launch.py", "--status"]
    for folder, expected in ((Path(COMMAND).parent, ("ok", None)), (tmp_path, ("error", "not_installed"))):
        script = subprocess.Popen(command, env=tool.env | {"PATH": str(folder)}, stdout=subprocess.PIPE)
        assert verdict(outcome_of(script)) == expected


def test_doctor_walks_the_launch_path_and_names_a_fix(tool):
    steps = [check["name"] for check in tool("doctor")["checks"]]
    steps = [step for step in steps if step not in ("own app", "pdf")]  # only on macOS and Windows
    assert steps == ["browser", "driver", "profile", "sandbox", "driver port", "proxy", "display", "ocr", "skill"]
    broken = tool("doctor", CHROME_PATH="/nowhere")
    assert verdict(broken) == ("error", "unhealthy") and "CHROME_PATH" in broken["message"]


def test_doctor_says_which_engines_still_parse(web, tool):
    web[GOOGLE] = page("<p>A redesign.</p>")
    web[BRAVE] = serps.brave([("Python", "https://python.example/", "The Python programming language.")])
    google, brave = tool("doctor", "--engines", GSEARCH_ENGINES="google,brave")["checks"][-2:]
    assert (google["ok"], brave["ok"]) == (False, True) and "unrecognised_page" in google["detail"]
