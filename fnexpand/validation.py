"""Checking a user's settings against the annotations of a dataclass."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any, TypeVar

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config

from fnexpand.errors import InputError

T = TypeVar("T")

Count = Annotated[int, Field(strict=True, ge=1)]
#: For a dataclass whose settings may be misspelt.
no_other_settings = with_config(ConfigDict(extra="forbid"))


def validated(kind: type[T], settings: Mapping[str, Any]) -> T:
    try:
        return TypeAdapter(kind).validate_python(settings)
    except ValidationError as error:
        first = error.errors()[0]
    # A place also names the classes and checks on the way, which are no settings.
    name = ".".join(p for p in map(str, first["loc"]) if p.isidentifier() and p.islower())
    match first["type"]:
        case "unexpected_keyword_argument" if len(first["loc"]) == 1:
            known = ", ".join(field.name for field in fields(kind))  # type: ignore[arg-type]
            raise InputError(f"`{first['loc'][0]}` is not one of {known}.")
        case "unexpected_keyword_argument":
            raise InputError(f"There is no setting `{name}`.")
        case "dataclass_type":
            raise InputError(f"`{name}` cannot be {first['input']!r}. Give its settings in {{}}.")
        case "missing":
            raise InputError(f"`{name}` is missing.")
    reason = first["msg"].removeprefix("Value error, ").rstrip(".")
    default = getattr(kind, name, None)
    plain = default and isinstance(default, int | float | str | tuple)
    example = f", such as {json.dumps(default)}" if plain else ""
    raise InputError(f"`{name}` cannot be {first['input']!r}. {reason}{example}.")
