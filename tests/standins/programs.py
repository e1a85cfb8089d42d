"""Windows programs that run a few lines of Python."""

import io
import sys
import zipfile
from importlib.resources import files
from pathlib import Path


def windows_program(code):
    """An .exe made as pip makes a package's command: a launcher, the interpreter's path, then a zipped script."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as zipped:
        zipped.writestr("__main__.py", code)
    launcher = (files("pip._vendor.distlib") / "t64.exe").read_bytes()
    return launcher + f'#!"{sys.executable}"\n'.encode() + script.getvalue()


def windows_chrome(folder, version, driver_code):
    """Laid out as Google's installer does it, with a driver beside it. Only the driver runs."""
    (folder / version).mkdir(parents=True, exist_ok=True)
    (folder / "chrome.exe").touch()
    says_version = f"import sys\nif '--version' in sys.argv: sys.exit(print('ChromeDriver {version}'))\n"
    patchable = "# {window.cdc_" + "x" * 80 + ";}\n"
    (folder / "chromedriver.exe").write_bytes(windows_program(says_version + patchable + driver_code))
    return Path(folder, "chrome.exe")
