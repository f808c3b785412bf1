"""Requests and responses are dataclasses. This turns JSON into the first, and the second into JSON."""

import types
import typing
from dataclasses import MISSING, field, fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from oneaway.errors import InputError

T = TypeVar("T")

_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false", list: "a list"}
_field_types = cache(typing.get_type_hints)


def about(description: str, default: Any = MISSING, **limits: int) -> Any:
    """A field with its line for the API's page. `limits` are `ge`, `le` and `max_length`."""
    metadata = {"description": description, **limits}
    if default == []:
        return field(default_factory=list, metadata=metadata)
    return field(default=default, metadata=metadata)


def from_json(kind: type[T], value: Any) -> T:
    """The request, or an `InputError` that names the field at fault."""
    if not isinstance(value, dict):
        raise InputError("The request must be a JSON object.")
    return typing.cast(T, _read(kind, value, ""))


def to_json(value: Any) -> Any:
    """A `default` for `json.dumps`."""
    return {one.name: getattr(value, one.name) for one in fields(value)}


def _wrong(path: str, wanted: str) -> InputError:
    return InputError(f"The field {path[1:]} is wrong: it should be {wanted}.")


def _read(kind: Any, value: Any, path: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (types.UnionType, typing.Union):  # always `X | None`
        return None if value is None else _read(arguments[0], value, path)
    if is_dataclass(kind):
        return _read_object(kind, value, path)
    if origin is Literal or (isinstance(kind, type) and issubclass(kind, Enum)):
        choices = arguments or tuple(kind)
        if value not in choices:
            raise _wrong(path, f"one of {', '.join(choices)}")
        return choices[choices.index(value)]
    if type(value) is not (origin or kind) and (kind, type(value)) != (float, int):
        raise _wrong(path, _KINDS[origin or kind])
    if origin is list:
        return [_read(arguments[0], entry, f"{path}.{at}") for at, entry in enumerate(value)]
    return value


def _read_object(kind: Any, value: Any, path: str) -> Any:
    if not isinstance(value, dict):
        raise _wrong(path, "an object")
    kinds = _field_types(kind)
    for name in value.keys() - kinds.keys():
        raise InputError(f"A request cannot set {f'{path}.{name}'[1:80]}.")
    given = {}
    for one in fields(kind):
        inner, limits = f"{path}.{one.name}", one.metadata
        if one.name not in value:
            if one.default is MISSING and one.default_factory is MISSING:
                raise InputError(f"The request lacks {inner[1:]}.")
            continue
        given[one.name] = read = _read(kinds[one.name], value[one.name], inner)
        if read is not None and "le" in limits and not limits["ge"] <= read <= limits["le"]:
            raise _wrong(inner, f"from {limits['ge']} to {limits['le']}")
        if read is not None and "max_length" in limits and len(read) > limits["max_length"]:
            raise _wrong(inner, f"at most {limits['max_length']} long")
    return kind(**given)
