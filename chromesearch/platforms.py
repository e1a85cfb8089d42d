"""Every branch on the operating system, in one place."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypedDict

DISPLAY_VARIABLES = (
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "DBUS_SESSION_BUS_ADDRESS",
    "SSH_CONNECTION",
)
UNIX_FAMILY: int = getattr(socket, "AF_UNIX", -1)
# Linux works a process's start out from the time of boot, which moves with the clock. The others record it.
STARTS_COUNT_FROM_BOOT = sys.platform == "linux"
# Windows cannot replace or remove a file that is open, and there Chrome lets nobody read its cookie file.
OPEN_FILES_ARE_LOCKED = sys.platform == "win32"
_OWN_TOKEN = -4  # Windows's GetCurrentProcessToken()
_PR_SET_PDEATHSIG = 1
_SYS_PIDFD_GETFD = 438
_SOCKET_PATH_BYTES = 100
_MACOS_DESCRIPTORS = 256  # its usual limit


class Spawning(TypedDict, total=False):
    """Arguments for `Popen`."""

    creationflags: int
    start_new_session: bool
    preexec_fn: Callable[[], object]


def executable(name: str, system: str = sys.platform) -> str:
    return f"{name}.exe" if system == "win32" else name


def under_dsh() -> bool:
    return "DSH_SHELL" in os.environ


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def owned_by_another_user(path: Path) -> bool:
    return sys.platform != "win32" and path.stat().st_uid != os.geteuid()


def system_browsers(system: str = sys.platform, env: Mapping[str, str] = os.environ) -> list[Path]:
    """Where installers put a browser, best first."""
    if system == "win32":
        roots = [Path(env[name]) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA") if name in env]
        programs = {
            "Google/Chrome": "chrome",
            "Chromium": "chrome",
            "Microsoft/Edge": "msedge",
            "BraveSoftware/Brave-Browser": "brave",
        }
        return [root / folder / "Application" / f"{name}.exe" for folder, name in programs.items() for root in roots]
    if system == "darwin":
        roots = [Path("/Applications"), Path.home() / "Applications"]
        apps = ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
        return [root / f"{app}.app/Contents/MacOS/{app}" for app in apps for root in roots]
    paths = (
        "/opt/google/chrome/google-chrome",
        "/usr/bin/google-chrome",
        "/usr/bin/chromium",
        "/opt/microsoft/msedge/microsoft-edge",
        "/opt/brave.com/brave/brave-browser",
        "/snap/bin/chromium",  # before Ubuntu's chromium-browser, which hides that it is this snap
        "/usr/bin/chromium-browser",
    )
    return list(map(Path, paths))


def is_everyday_app(browser: Path) -> bool:
    """While we run a macOS app's program, macOS sends it the person's Dock clicks and links for that app."""
    return browser.match("*.app/Contents/MacOS/*") and "for Testing" not in browser.name


def tool_caches(system: str = sys.platform, env: Mapping[str, str] = os.environ) -> list[tuple[Path, str]]:
    """The puppeteer and Playwright caches, each with the pattern of its version folders."""
    caches = {"win32": Path(env.get("LOCALAPPDATA", "")), "darwin": Path.home() / "Library/Caches"}
    playwright = env.get("PLAYWRIGHT_BROWSERS_PATH") or caches.get(system, Path.home() / ".cache") / "ms-playwright"
    puppeteer = env.get("PUPPETEER_CACHE_DIR") or Path.home() / ".cache/puppeteer"
    return [(Path(puppeteer), "chrome/*"), (Path(playwright), "chromium-*")]


def unpacked_browser(system: str = sys.platform) -> str:
    """The pattern of the program inside an unpacked Chrome for Testing."""
    return "chrome-*/" + ("*.app/Contents/MacOS/*" if system == "darwin" else executable("chrome", system))


def download_platform(system: str = sys.platform, machine: str = "") -> str:
    """Chrome for Testing's name for this machine. Windows on ARM runs the x64 build."""
    import platform

    machine = (machine or platform.machine()).lower()
    arm = machine in ("arm64", "aarch64")
    if system == "win32":
        return "win32" if machine == "x86" else "win64"
    if system == "darwin":
        return "mac-arm64" if arm else "mac-x64"
    return "linux-arm64" if arm else "linux64"


def version_without_running(browser: Path, system: str = sys.platform) -> str | None:
    """On Windows `--version` opens a window; the version is the name of a folder or manifest beside the program."""
    if system != "win32" or "driver" in browser.name:
        return None
    found = [match[1] for path in browser.parent.iterdir() if (match := re.match(r"(\d+(\.\d+){3})", path.name))]
    # An update waits under this name for as long as the person's own browser is open.
    choose = min if browser.with_name(f"new_{browser.name}").exists() else max
    return choose(found, key=lambda version: tuple(map(int, version.split("."))), default="")


def user_agent_platform(system: str = sys.platform) -> str:
    """Chrome has frozen this part of its user agent for each system."""
    names = {"win32": "Windows NT 10.0; Win64; x64", "darwin": "Macintosh; Intel Mac OS X 10_15_7"}
    return names.get(system, "X11; Linux x86_64")


def system_version() -> str:
    if sys.platform == "win32":
        return str(sys.getwindowsversion().build)
    return os.uname().release


def signing_command(program: Path, system: str = sys.platform) -> list[str] | None:
    """Apple silicon refuses to run a program that changed after it was signed."""
    return ["codesign", "--force", "--sign", "-", str(program)] if system == "darwin" else None


def sandbox_setup_command(browser: Path) -> list[str] | None:
    """On Windows, Chrome's sandbox cannot read an unpacked Chrome until this has let it."""
    setup = browser.with_name("setup.exe")
    return [str(setup), f"--configure-browser-in-directory={browser.parent}"] if setup.exists() else None


def has_cpp_runtime() -> bool | None:
    """Whether Windows has Microsoft's C++ library, which Python does not bring. None on other systems."""
    if sys.platform != "win32":
        return None
    import ctypes

    try:
        return bool(ctypes.WinDLL("msvcp140.dll"))
    except OSError:
        return False


def display_of(env: Mapping[str, str]) -> dict[str, str]:
    """The variables that say where the person's screen is. Other D-Bus transports than `unix` can run a program."""
    display = {name: str(env[name]) for name in DISPLAY_VARIABLES if env.get(name)}
    if not re.fullmatch("unix:[^;]*", display.get("DBUS_SESSION_BUS_ADDRESS", "")):
        display.pop("DBUS_SESSION_BUS_ADDRESS", None)
    return display


def has_display(display: Mapping[str, str], system: str = sys.platform) -> bool:
    if system in ("win32", "darwin"):
        return "SSH_CONNECTION" not in display
    return "DISPLAY" in display or "WAYLAND_DISPLAY" in display


def notification_command(text: str, system: str = sys.platform) -> list[str] | None:
    if system == "darwin":
        script = ("on run argv", 'display notification (item 1 of argv) with title "chromesearch"', "end run")
        return ["osascript", *(word for line in script for word in ("-e", line)), "--", text]
    return None if system == "win32" else ["notify-send", "--", "chromesearch", text]


def detached(lasting: bool) -> Spawning:
    """For a child that Ctrl-C does not reach. A `lasting` one also outlives its parent's terminal."""
    if sys.platform == "win32":
        # Under DSH's sandbox, a child that is given a console of its own dies as it starts.
        own_console = subprocess.CREATE_NO_WINDOW if lasting else 0
        return {"creationflags": own_console | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def tied_to_parent() -> Spawning:
    """For a child that Linux ends when the thread that started it dies."""
    if sys.platform != "linux":
        return {}
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    return {"preexec_fn": lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)}


def limit_resources(memory_bytes: int, cpu_seconds: int) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: memory_bytes, resource.RLIMIT_CPU: cpu_seconds, resource.RLIMIT_CORE: 0}
        for kind, most in limits.items():
            with contextlib.suppress(ValueError, OSError):  # macOS refuses the first; a lower limit may be in force
                resource.setrlimit(kind, (most, most))


def interrupt(pid: int) -> None:
    """Chrome shuts down in full on this. SIGTERM takes a short cut that can lose the newest cookies."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/PID", str(pid)], capture_output=True)
    else:
        os.kill(pid, signal.SIGINT)


def children_end_with_us() -> bool:
    """Whether a detached process dies with this call, as under bubblewrap and DSH's sandbox on Windows."""
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.WinDLL("advapi32").IsTokenRestricted(ctypes.c_void_p(_OWN_TOKEN)))
    try:
        return Path("/proc/1/comm").read_bytes() == b"bwrap\n"
    except OSError:
        return False


def reachable_socket_path(path: Path) -> str | None:
    """A name for a Unix socket that fits the system's limit, or None where there is none."""
    if sys.platform == "win32":
        return None
    if len(os.fsencode(path)) <= _SOCKET_PATH_BYTES:
        return str(path)
    if sys.platform == "linux":
        if path.parent not in _open_folders or not Path(f"/proc/self/fd/{_open_folders[path.parent]}").exists():
            _open_folders[path.parent] = os.open(path.parent, os.O_PATH)
        return f"/proc/self/fd/{_open_folders[path.parent]}/{path.name}"
    return None


_open_folders: dict[Path, int] = {}


def stop_listening(pid: int, descriptors: list[int]) -> bool:
    """Shut our child's listening sockets, leaving its connections open. False where the system does not let us."""
    if sys.platform != "linux":
        return False
    import ctypes

    try:
        with os.fdopen(os.pidfd_open(pid), "rb", buffering=0) as process:
            for descriptor in descriptors:
                if (copy := ctypes.CDLL(None).syscall(_SYS_PIDFD_GETFD, process.fileno(), descriptor, 0)) < 0:
                    return False
                with socket.socket(fileno=copy) as listener:
                    listener.shutdown(socket.SHUT_RDWR)
    except (OSError, AttributeError):  # some Python builds lack pidfd_open
        return False
    return True


def driver_spawning() -> Spawning:
    """On macOS a child's limits cannot be changed later, so the driver starts with those of `few_descriptors`."""
    if sys.platform != "darwin":
        return tied_to_parent()
    import resource

    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8 * _MACOS_DESCRIPTORS), most))  # ours must outlast its
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (_MACOS_DESCRIPTORS, most))}


@contextlib.contextmanager
def few_descriptors(pid: int) -> Iterator[int | None]:
    """How many more files the driver can open meanwhile, at most. None where there is no such limit."""
    if sys.platform == "linux":
        import resource

        usual = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, usual[1]))
        try:
            yield 0
        finally:
            resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)
    else:
        yield _MACOS_DESCRIPTORS if sys.platform == "darwin" else None
