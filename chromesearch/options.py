"""How a record's fields declare options, from which come the flags, the MCP arguments and their checks."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, TypeVar, get_args

import msgspec

from chromesearch.outcomes import usage


class About(NamedTuple):
    """Goes in a field's `Annotated`."""

    help: str
    flags: tuple[str, ...] = ()  # in place of the one made from the field's name
    within: tuple[int, int] | None = None
    pattern: str = ""
    choices: tuple[str, ...] = ()


class Option(NamedTuple):
    name: str
    type: object
    default: object
    about: About

    @property
    def flag(self) -> str:
        return _flag(self.name)

    @property
    def required(self) -> bool:
        return self.default is msgspec.NODEFAULT


class Options(msgspec.Struct, frozen=True):
    def check(self) -> None:
        """Raises a usage problem that names the flag."""
        for option in declared(type(self)):
            if (value := getattr(self, option.name)) is None:
                continue
            about = option.about
            if about.within and not about.within[0] <= value <= about.within[1]:
                raise usage(f"{option.flag} must be from {about.within[0]} to {about.within[1]}, not {value}.")
            if (pattern := about.pattern or "|".join(about.choices)) and not re.fullmatch(pattern, value, re.I):
                raise usage(f"{option.flag} cannot be {value!r}. {about.help}")


Declared = TypeVar("Declared", bound=Options)


@cache
def declared(record: type[Options]) -> list[Option]:
    """The record's own options first, then those that it inherits."""
    defaults = dict(zip(record.__struct_fields__[::-1], record.__struct_defaults__[::-1], strict=False))
    options: dict[str, Option] = {}
    for level in record.__mro__:
        for name, annotation in getattr(level, "__annotations__", {}).items():
            kind, about = (*get_args(annotation), None, None)[:2]
            if isinstance(about, About):
                options.setdefault(name, Option(name, kind, defaults.get(name, msgspec.NODEFAULT), about))
    return list(options.values())


def parse(record: type[Declared], values: Mapping[str, object], strict: bool = True) -> Declared:
    """The checked record. None stands for a default, and names that the record lacks are passed over."""
    given = {name: value for name, value in values.items() if value is not None}
    try:
        parsed = msgspec.convert(given, record, strict=strict)
    except msgspec.ValidationError as cause:
        fault, _, where = str(cause).partition(" - at `$.")
        name = re.match(r"\w*", where)
        raise usage(f"{_flag(name[0])}: {fault}." if name and where else f"{fault}.") from None
    parsed.check()
    return parsed


def values_of(options: Options) -> dict[str, object]:
    values: dict[str, object] = msgspec.to_builtins(options)
    return values


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
