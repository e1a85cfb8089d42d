"""A caller that cannot write at home, as under DSH's sandbox."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.standins.mirror import archive, offer_release, running
from tests.standins.pages import FACT, article_page
from tests.standins.tool import COMMAND, Tool, verdict

pytestmark = pytest.mark.linux

URL = "https://site.example/"


@pytest.fixture
def confined(web, fresh, tmp_path):
    """The same profile as `fresh`, seen through bubblewrap: only the workspace is writable."""
    if subprocess.run(["bwrap", "--ro-bind", "/", "/", "--unshare-pid", "true"]).returncode:
        pytest.skip("this machine does not allow bubblewrap")
    workspace = tmp_path / "workspace"
    (workspace / "src").mkdir(parents=True)
    subprocess.run(["git", "init", "-q", workspace], check=True)
    tool = Tool(web, fresh.profile)
    tool.cwd = workspace / "src"
    mounts = ["--ro-bind", "/", "/", "--tmpfs", "/tmp", "--ro-bind", tmp_path, tmp_path, "--bind", workspace, workspace]
    # The project itself may lie under /tmp.
    project = Path(COMMAND).parents[2]
    tool.command = [
        "bwrap",
        *mounts,
        "--ro-bind",
        project,
        project,
        "--dev",
        "/dev",
        "--proc",
        "/proc",
        "--unshare-pid",
        COMMAND,
    ]
    web[URL] = article_page()
    return tool


def test_with_no_keeper_it_runs_on_an_anonymous_profile_that_git_ignores(web, confined):
    web[URL] = article_page(more="<script>document.cookie = 'seen=1; max-age=600'</script>")
    read = confined.fetch(URL, "--screenshot")
    root = confined.cwd.parent / ".chromesearch"
    assert FACT in read["text"] and "launch" in read["notes"][-1]
    assert read["anonymousProfile"] == str(root) and Path(read["screenshot"]).is_relative_to(root)
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=confined.cwd) == b""
    confined.fetch(URL)
    assert web.requests(URL)[-1].cookies == "seen=1"


def test_it_uses_the_users_keeper_but_cannot_replace_it(fresh, confined, loopback):
    fresh("launch")
    assert "anonymousProfile" not in confined.fetch(URL)
    assert verdict(confined.fetch(URL, "--proxy", loopback.origin)) == ("error", "settings_conflict")


@pytest.mark.parametrize("command", ["launch", "login", "install-browser"])
def test_what_needs_home_fails_with_the_systems_own_phrase(confined, command):
    stdout, stderr = confined.start(command).communicate(timeout=30)
    assert json.loads(stdout)["reason"] == "profile_not_writable" and b"Read-only file system" in stderr


def test_a_workspace_profile_that_git_tracks_is_refused(confined):
    planted = confined.cwd.parent / ".chromesearch/cache.db"
    planted.parent.mkdir()
    planted.touch()
    subprocess.run(["git", "add", planted], cwd=confined.cwd, check=True)
    assert verdict(confined.fetch(URL)) == ("error", "unsafe_profile")


def test_a_workspace_profile_that_holds_links_is_refused(confined):
    planted = confined.cwd.parent / ".chromesearch/cache.db"
    planted.parent.mkdir()
    planted.symlink_to(confined.cwd / "notes.txt")
    assert verdict(confined.fetch(URL)) == ("error", "unsafe_profile")


def test_a_full_disk_is_named(fresh, confined):
    fresh.profile.mkdir()
    fill = 'head -c 2M /dev/zero > "$GSEARCH_PROFILE/filler" 2>/dev/null; exec "$0" "$@"'
    confined.command[-1:] = ["--size", "1048576", "--tmpfs", fresh.profile, "sh", "-c", fill, COMMAND]
    assert verdict(confined.fetch(URL)) == ("error", "disk_full")


def test_a_batch_shares_one_chrome_for_the_call(web, confined):
    web["*"] = article_page()
    (confined.cwd / "list.txt").write_text("\n".join(f"https://site{n}.example/" for n in range(12)))
    assert confined("batch", "list.txt", "--out", "out.jsonl", DSH_SHELL="1")["finished"] == 12


def test_a_browser_that_the_sandbox_stops_gives_the_phrase_too(confined, tmp_path):
    version = subprocess.check_output(["chromedriver", "--version"], text=True).split()[1]
    browser = tmp_path / "chrome"
    browser.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo {version}\n')
    browser.chmod(0o755)
    stdout, stderr = confined.start("fetch", URL, "--chrome", browser).communicate(timeout=60)
    failure = json.loads(stdout)
    assert failure["reason"] == "browser_start_failed" and "launch outside" in failure["message"]
    assert b"Read-only file system" in stderr


def test_a_driver_that_is_downloaded_for_the_call_is_removed_with_it(confined, loopback, tmp_path):
    version = subprocess.check_output(["chromedriver", "--version"], text=True).split()[1]
    offer_release(loopback, version, chromedriver=archive("chromedriver", running("chromedriver")))
    # A browser with no driver beside it, and none on the PATH that works.
    for name, script in (("browser/chrome", running("chromium")), ("bin/chromedriver", "#!/bin/sh\n")):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    temporary = confined.cwd / "t"
    temporary.mkdir()
    confined.command[-1:] = ["--bind", temporary, "/mnt", COMMAND]
    confined.env |= {"TMPDIR": "/mnt", "PATH": f"{tmp_path}/bin:{confined.env['PATH']}"}
    read = confined.fetch(URL, "--chrome", tmp_path / "browser/chrome", GSEARCH_MIRROR=loopback.origin)
    assert FACT in read["text"] and len([request for request in loopback.seen if request.url.endswith(".zip")]) == 1
    assert list(temporary.glob("chromesearch*")) == []
