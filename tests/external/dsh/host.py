"""Real DSH in a home of its own, driven by a scripted model."""

import json
import re
import shlex
import subprocess

import requests

from tests.external.dsh.model import scripted
from tests.standins.tool import Tool, wait_until

PAGE = "https://site.example/"
LOAD_SKILL = ("skill", {"name": "chromesearch"})


def script(*words, **options):
    def step(results):
        base = re.search(r"Base directory for this skill: (.+)", results[0])[1]
        command = shlex.join(["python3", f"{base}/scripts/{words[0]}", *words[1:]])
        return "bash", {"command": command, "description": "Run chromesearch", **options}

    return step


def outcome(result):
    return json.loads(result.splitlines()[0])


class Dsh:
    def __init__(self, folder, web, model, modules, node):
        self.home, self.workspace, self.model, self.modules = folder / "home", folder / "workspace", model, modules
        self.workspace.mkdir()
        self.home.mkdir()
        # As a user would set it up: the default profile, and settings that DSH cannot drop.
        self.tool = Tool(web, self.home / ".dsh-chrome-google", HOME=str(self.home))
        self.tool.profile.mkdir()
        settings = {name: value for name, value in self.tool.env.items() if re.match("GSEARCH_(?!PROFILE)", name)}
        (self.tool.profile / "settings.toml").write_text("".join(f'{k} = "{v}"\n' for k, v in settings.items()))
        self.patches, self.sandbox_patches = {}, []
        self.path = f"{node}:{modules}/.bin:/usr/bin:/bin"

    def install_skill(self, *flags):
        installed = self.tool("install-skill", *flags)
        assert "notes" not in installed, installed["notes"]
        self.patches = installed["patches"]
        return installed["skill"]

    def add_plugin(self, profile, package):
        with self._start("plugin", "--profile", profile, "add", "--offline", package) as adding:
            said = adding.communicate(timeout=120)
        assert adding.returncode == 0, said

    def run(self, *steps, patch=None, **variables):
        results = self._script(steps)
        patches = [word for one in (*self.sandbox_patches, self.patches.get(patch)) if one for word in ("--patch", one)]
        with self._start("--profile", "headless", *patches, "Do the task.", **variables) as dsh:
            try:
                said = dsh.communicate(timeout=180)
            finally:
                dsh.kill()
        assert (dsh.returncode, len(results)) == (0, len(steps)), said
        return results

    def run_in_web_ui(self, *steps):
        """Through the calls that its page makes."""
        results = self._script(steps)
        with self._start("web", "--no-open", "--port", "0") as dsh:
            try:
                ready = next(filter(None, (re.match(r"dsh web: (http://\S+)", line) for line in dsh.stdout)), None)
                assert ready, dsh.stderr.read()
                session = call(ready[1], "session.create")
                call(ready[1], "session.prompt", **session, mode="queue", content=[{"type": "text", "text": "Do it."}])
                wait_until(lambda: len(results) == len(steps), 180)
            finally:
                dsh.terminate()
        return results

    def _script(self, steps):
        results = []
        self.model[f"{self.model.origin}/chat/completions"] = scripted(steps, results)
        return results

    def _start(self, *arguments, **variables):
        env = {
            "PATH": self.path,
            "HOME": str(self.home),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_API_KEY": "placeholder",
            "DEEPSEEK_BASE_URL": self.model.origin,
            "DEEPSEEK_SEARCH_BASE_URL": self.model.origin,
            "npm_config_update_notifier": "false",
        }
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.modules / ".bin/dsh", *arguments]
        return subprocess.Popen(command, cwd=self.workspace, env=env | variables, text=True, **pipes)


def call(address, method, **payload):
    message = {"type": "client-request", "rpcId": method, "method": method, "payload": payload}
    result = requests.post(f"{address}/api/{method}", json=message, timeout=60).json()["result"]
    assert result["ok"], result
    return result["value"]
