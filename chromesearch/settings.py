"""Settings: a flag beats a variable, which beats `settings.toml` in the profile."""

import os
import shlex
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from chromesearch.outcomes import Reason, usage
from chromesearch.proxy import Proxy, parse_proxy

DEFAULT_PROFILE = "~/.dsh-chrome-google"
DEFAULT_ENGINES = ("google", "duckduckgo", "brave", "bing", "bing-cn", "baidu")
# Each key of settings.toml, with its variable.
VARIABLES = {
    "chrome": "CHROME_PATH",
    "chromedriver": "CHROMEDRIVER_PATH",
    "proxy": "GSEARCH_PROXY",
    "no_proxy": "NO_PROXY",
    "mirror": "GSEARCH_MIRROR",
    "chrome_args": "GSEARCH_CHROME_ARGS",
    "engines": "GSEARCH_ENGINES",
    "searxng_url": "GSEARCH_SEARXNG_URL",
    "min_delay": "GSEARCH_MIN_DELAY",
    "max_per_hour": "GSEARCH_MAX_PER_HOUR",
    "cooldown": "GSEARCH_COOLDOWN",
    "idle": "GSEARCH_IDLE",
}
PROXY_VARIABLES = ("HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy", "HTTP_PROXY", "http_proxy")


class LaunchSettings(NamedTuple):
    """What belongs to whoever starts the keeper. It never travels in a request."""

    chrome: str | None = None
    chromedriver: str | None = None
    proxy: str | None = None
    no_proxy: str | None = None
    mirror: str | None = None
    chrome_args: tuple[str, ...] = ()
    headed: bool = False
    idle: float = 300

    @property
    def parsed_proxy(self) -> Proxy | None:
        return parse_proxy(self.proxy, self.no_proxy)

    @property
    def route(self) -> str:
        """Stands for the proxy in what the profile stores."""
        from hashlib import blake2s  # slow, and a command needs none

        proxy = self.parsed_proxy or self.proxy
        return blake2s(ascii(proxy).encode()).hexdigest()[:16] if proxy else ""

    def fingerprints(self) -> dict[str, str]:
        """A checksum of each setting that was given, so that two processes can compare them without sharing them."""
        given = {
            "chrome": self.chrome,
            "chromedriver": self.chromedriver,
            "proxy": self.parsed_proxy or self.proxy,
            "chrome_args": tuple(self.chrome_args),
            "headed": self.headed,
        }
        return {name: str(zlib.crc32(ascii(value).encode())) for name, value in given.items() if value}


class SearchSettings(NamedTuple):
    """What each request brings along."""

    engines: tuple[str, ...] = DEFAULT_ENGINES
    searxng_url: str | None = None
    min_delay: float = 1
    max_per_hour: float = 60
    cooldown: float = 300

    def own_instance(self, engine: str | None) -> str | None:
        """The user's own address for this engine, which the guard lets through even if it is private."""
        return self.searxng_url if engine == "searxng" else None


class Settings(NamedTuple):
    home: Path
    launch: LaunchSettings
    search: SearchSettings


def load_settings(
    profile: str | None = None, chrome: str | None = None, proxy: str | None = None, headed: bool = False
) -> Settings:
    home = Path(_absolute(profile or os.environ.get("GSEARCH_PROFILE") or DEFAULT_PROFILE))
    variables = {key: os.environ.get(name, "").strip() for key, name in VARIABLES.items()}
    variables["no_proxy"] = variables["no_proxy"] or os.environ.get("no_proxy", "")
    ambient = {"proxy": next(filter(None, map(os.environ.get, PROXY_VARIABLES)), None)}
    layers = (ambient, _read_file(home / "settings.toml"), variables, {"chrome": chrome, "proxy": proxy})
    values = {key: value for layer in layers for key, value in layer.items() if value not in (None, "")}
    parsed = {key: _parse(key, value) for key, value in values.items()}

    launch = LaunchSettings(headed=headed, **_only(parsed, LaunchSettings._fields))
    parse_proxy(launch.proxy)
    search = SearchSettings(**_only(parsed, SearchSettings._fields))
    if search.searxng_url and "engines" not in parsed:
        search = search._replace(engines=(*search.engines, "searxng"))
    return Settings(home, launch, search)


def _only(values: Mapping[str, Any], keys: tuple[str, ...]) -> Mapping[str, Any]:
    return {key: values[key] for key in keys if key in values}


def _absolute(path: str) -> str:
    """Links stay as they are: a snap's launcher is a link to `snap` itself."""
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111


def _read_file(path: Path) -> dict[str, object]:
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return {}
    import tomllib

    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
    except ValueError as cause:
        raise usage(f"{path} is not valid UTF-8 TOML: {cause}. Text values need quotes.", Reason.BAD_SETTINGS) from None
    spellings = {spelling.lower(): key for key, name in VARIABLES.items() for spelling in (key, name)}
    try:
        return {spellings[key.lower().replace("-", "_")]: value for key, value in table.items()}
    except KeyError as unknown:
        raise usage(f"{path} sets {unknown}, which is none of {', '.join(VARIABLES)}.", Reason.BAD_SETTINGS) from None


def _parse(key: str, value: Any) -> Any:
    name = f"{VARIABLES[key]} ({key} in settings.toml)"
    if key in ("min_delay", "max_per_hour", "cooldown", "idle"):
        try:
            if 0 <= (number := float(value)) < float("inf"):
                return number
        except (TypeError, ValueError):
            pass
        raise usage(f"{name} must be a number, 0 or more, not {value!r}.", Reason.BAD_SETTINGS)
    if key == "chrome_args":
        try:
            return tuple(map(str, value) if isinstance(value, list) else shlex.split(str(value)))
        except ValueError as cause:
            raise usage(f"{name} cannot be split into flags: {cause}.", Reason.BAD_SETTINGS) from None
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value).strip()
    if key == "engines":
        return tuple(text.lower().replace(",", " ").split())
    if key in ("chrome", "chromedriver") and Path(text).name != text:
        return _absolute(text)
    return text
