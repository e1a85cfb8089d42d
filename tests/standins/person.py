"""The person at the screen, played by xdotool."""

import subprocess

from tests.standins.tool import wait_until


class Person:
    def __init__(self, display):
        self.display = display

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env={"DISPLAY": self.display}, capture_output=True, text=True).stdout.split()

    def windows(self, title=""):
        return self.do("search", "--onlyvisible", "--name", f"{title}.*Chromium")

    def sees(self, title):
        window = wait_until(lambda: self.windows(title), 40)[0]
        self.do("windowfocus", window, "mousemove", "--window", window, 500, 550)
        return window

    def until(self, condition, *action):
        """A window can have its title before it takes input, so the action is repeated as a person would."""
        wait_until(lambda: condition() or self.do(*action, "sleep", 0.4), 30)

    def clicks(self, title, until):
        self.sees(title)
        self.until(until, "click", 1)

    def drags(self, title, until):
        window = self.sees(title)
        steps = [word for x in range(300, 800, 80) for word in ("mousemove", "--window", window, x, 550, "sleep", 0.05)]
        self.until(until, "mousemove", "--window", window, 250, 550, "mousedown", 1, *steps, "mouseup", 1)

    def signs_in(self, until):
        self.sees("Sign in")
        wait_until(lambda: until() or self.do("type", "hunter2\n") or self.do("sleep", 1), 30)

    def closes(self, title):
        self.sees(title)
        self.until(lambda: not self.windows(), "key", "ctrl+shift+w")
