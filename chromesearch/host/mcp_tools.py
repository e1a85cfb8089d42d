"""The MCP tools, with schemas made from the requests and results. Every word here costs each conversation tokens."""

import contextlib
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import msgspec
from mcp import types

from chromesearch import limits, results
from chromesearch.jsonline import UNPRINTED
from chromesearch.options import About, Option, Options, declared, parse
from chromesearch.outcomes import Outcome, usage
from chromesearch.requests import CheckAccount, Crawl, Fetch, Inspect, Login, Search, Verify

_UNSAID = ("title", "description", "default", "required", "discriminator")
_ONLY_ON_THE_COMMAND_LINE = ("overflowFile",)


class Health(Options, frozen=True):
    pass


class VerifyOrLink(Verify, frozen=True):
    link: Annotated[bool, About("With no screen: give a one-use link for the person. Then verify again.")] = False


class Tool(NamedTuple):
    request: type[Options]
    result: type[Outcome]
    about: str
    only_reads: bool = True
    withheld: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()  # if only these of its arguments are described
    defaults: Mapping[str, object] = {}

    @property
    def options(self) -> list[Option]:
        return [option for option in declared(self.request) if option.name not in self.withheld]

    def request_from(self, arguments: Mapping[str, object]) -> Options:
        """Raises a usage problem. Hosts send numbers and lists as strings, too."""
        options = {option.name: option for option in self.options}
        if unknown := ", ".join(sorted(arguments.keys() - options.keys())):
            raise usage(f"This tool does not take {unknown[:200]}. It takes: {', '.join(options) or 'nothing'}.")
        given = {name: _as_meant(value, options[name]) for name, value in arguments.items() if value is not None}
        suited = {"verify": True, "deadline": limits.HOSTED_DEADLINE_MS}
        return parse(self.request, {**suited, **self.defaults, **given}, strict=False)


TOOLS = {
    "search": Tool(Search, results.Results, "Search the web, with Google's own answers."),
    "search_and_fetch": Tool(
        Search,
        Outcome,
        "Search, and return the top pages' passages that answer the query. Takes and gives all that search does.",
        listed=("query", "fetch_top"),
        defaults={"fetch_top": 3},
    ),
    "fetch": Tool(Fetch, results.Page, "Read a page, PDF, document or image. A list of URLs gives `pages`."),
    # A model does not choose the files that are written, nor the machine that browses.
    "crawl": Tool(
        Crawl,
        results.Crawled,
        "Answer from the pages under a URL's folder, read them in order, or list them.",
        withheld=(*Crawl.unused, "out", "remote", "jobs", "pdf_pages"),
        defaults={"pdf_pages": 0},
    ),
    "inspect": Tool(
        Inspect, results.Inspection, "Show a page's console, errors, failed requests and screenshot.", only_reads=False
    ),
    "verify": Tool(
        VerifyOrLink, Outcome, "Show the person the waiting check, then finish the call that met it.", only_reads=False
    ),
    # An import reads another browser's cookies, which the person should ask for at a terminal or approve in a shell.
    "login": Tool(
        Login,
        results.Account,
        "Let the person sign in to Google, or to `url`.",
        only_reads=False,
        withheld=("import_from", "refresh"),
    ),
    "account": Tool(CheckAccount, results.Account, "Ask Google whether the sign-in works, and list the other sites."),
    "health": Tool(Health, results.Checkup, "Check the browser, profile, proxy and display, and name each fix."),
}


def described(name: str, tool: Tool) -> types.Tool:
    options = [option for option in tool.options if option.name in tool.listed or not tool.listed]
    arguments = {
        "type": "object",
        "properties": {option.name: _argument(option, tool.defaults) for option in options},
        "required": [option.name for option in options if option.required],
        "additionalProperties": bool(tool.listed),
    }
    # `logout` removes a sign-in, and `eval` runs in a page that may be signed in.
    is_destructive = tool.request in (Login, Inspect)
    hints = types.ToolAnnotations(
        read_only_hint=tool.only_reads, destructive_hint=is_destructive, open_world_hint=tool.request is not Health
    )
    return types.Tool(
        name=name, description=tool.about, input_schema=arguments, output_schema=_result(tool.result), annotations=hints
    )


def _as_meant(value: object, option: Option) -> object:
    if not isinstance(value, str) or "list" not in str(option.type):
        return value[0] if isinstance(value, list) and len(value) == 1 and option.required else value
    with contextlib.suppress(ValueError):
        return _as_meant(msgspec.json.decode(value, type=list[str]), option)
    return value if option.required else [value]


def _argument(option: Option, defaults: Mapping[str, object]) -> dict[str, object]:
    kinds = [kind for kind in _alternatives(msgspec.json.schema(option.type)) if kind["type"] != "null"]
    schema = {**(kinds[0] if len(kinds) == 1 else {"anyOf": kinds}), "description": option.about.help}
    if option.about.choices:
        schema["enum"] = list(option.about.choices)
    if not option.required and (default := defaults.get(option.name, option.default)):
        schema["default"] = default
    return schema


def _alternatives(schema: Mapping[str, Any]) -> list[Any]:
    return list(schema.get("anyOf", [schema]))


def _result(record: type[Outcome]) -> dict[str, object]:
    """Only `status` is required, since a failure has none of the record's own fields."""
    _, records = msgspec.json.schema_components([record], ref_template="{name}")

    def inlined(schema: Any) -> Any:
        if (name := schema.get("$ref")) in ("Reason", "Attempt"):  # long, and `message` says the same
            return {"type": "string" if name == "Reason" else "object"}
        if name in ("Page", "Failure"):  # as fetch gives it
            return {"type": "object"}
        if name:
            return inlined(records[name])
        if "anyOf" in schema:
            return _either([inlined(kind) for kind in schema["anyOf"]])
        short = {key: value for key, value in schema.items() if key not in _UNSAID}
        if fields := short.get("properties"):
            left_out = (*UNPRINTED, *_ONLY_ON_THE_COMMAND_LINE)
            short["properties"] = {name: inlined(kind) for name, kind in fields.items() if name not in left_out}
        return short | ({"items": inlined(short["items"])} if "items" in short else {})

    return {**inlined(records[record.__name__]), "required": ["status"]}


def _either(kinds: list[Any]) -> object:
    if not all("type" in kind for kind in kinds):
        return {"anyOf": kinds}
    names = list(dict.fromkeys(kind["type"] for kind in kinds))
    return {key: value for kind in kinds for key, value in kind.items()} | {"type": names if names[1:] else names[0]}
