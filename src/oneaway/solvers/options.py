"""How a solver declares an option, which then is a flag, a grid key and a keyword of `oneaway.solve`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, dataclass_transform, get_args, get_type_hints

from oneaway.errors import InputError

DEFAULT_SOLVER = "instant"

_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


@dataclass(frozen=True)
class Option:
    """One option's declaration. `option` takes the first fields, and the class gives the last four."""

    help: str = ""
    choices: Sequence[str | int] = ()
    within: tuple[float, float] | None = None
    # A file or folder, which a grid file finds from its own folder...
    path: bool = False
    # ...unless it is one of these built-in names or, with `or_name`, no such file exists.
    names: Sequence[str] = ()
    or_name: bool = False
    # The values of other options without which this one does nothing.
    only_with: Mapping[str, object] = field(default_factory=dict)
    # It acts on a model's finished judgements, so a grid can share those between its values.
    after_judging: bool = False

    name: str = ""
    kind: type = str
    optional: bool = False
    default: Any = None

    def checked(self, value: Any) -> Any:
        """The value in its one spelling, so that equal options compare equal."""
        if value is None and self.optional:
            return None
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if self.kind is float and type(value) is int:
            value = float(value)
        if not isinstance(value, self.kind) or isinstance(value, bool) != (self.kind is bool):
            raise InputError(f"The option {self.name} must be {_KINDS[self.kind]}, not {value!r}.")
        if isinstance(value, str):
            if not value.strip():
                raise InputError(f"The option {self.name} is empty.")
            if value.strip().lower() in (*self.choices, *self.names):
                value = value.strip().lower()
        if self.choices and value not in self.choices:
            choices = ", ".join(map(str, self.choices))
            raise InputError(f"The option {self.name} cannot be {value!r}; choose from {choices}.")
        if self.within and not self.within[0] <= value <= self.within[1]:
            low, high = self.within
            raise InputError(f"The option {self.name} must be from {low} to {high}, not {value}.")
        return value

    def is_path(self, value: object) -> bool:
        return self.path and isinstance(value, str) and value not in self.names

    def unmet(self, values: Mapping[str, object]) -> str | None:
        """What the other options' values lack for this one to matter, such as "with search local"."""
        for name, needed in self.only_with.items():
            if values.get(name) != needed:
                return f"without {name}" if needed is None else f"with {name} {needed}"
        return None


def option(default: object, help: str, **rules: Any) -> Any:
    """A field of a solver's `Options`. The rules are the fields of `Option`."""
    return field(default=default, metadata={"option": Option(help, **rules)})


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Declared:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class SolverOptions(_Declared):
    """A solver's name and options. Subclasses are frozen dataclasses, checked without reading any file."""

    solver: str = DEFAULT_SOLVER

    @classmethod
    @cache
    def declared(cls) -> dict[str, Option]:
        """The options by name."""
        declared, types = {}, get_type_hints(cls)
        for each in fields(cls)[1:]:
            kind, *others = get_args(types[each.name]) or [types[each.name]]
            if kind not in _KINDS or others not in ([], [type(None)]) or each.default is MISSING:
                raise TypeError(f"the option {each.name} must be str, int, float or bool, with a default")
            rules = each.metadata.get("option", Option())
            declared[each.name] = replace(
                rules, name=each.name, kind=kind, optional=bool(others), default=each.default
            )
        return declared

    def __post_init__(self) -> None:
        declared = self.declared()
        for name, each in declared.items():
            object.__setattr__(self, name, each.checked(getattr(self, name)))
        for name, each in declared.items():
            if getattr(self, name) != each.default and (unmet := each.unmet(vars(self))):
                raise InputError(f"The option {name} works only {unmet}.")

    def files(self) -> dict[str, Path]:
        """The files that the options name, by option."""
        declared = self.declared()
        return {
            name: Path(value).expanduser()
            for name, value in vars(self).items()
            if name in declared and declared[name].is_path(value) and Path(value).expanduser().is_file()
        }


class SeedOptions(SolverOptions):
    solver_seed: int = option(42, "Seeds the choice of shots and local search.", within=(0, 2**32 - 1))


_OF_LOCAL_SEARCH: dict[str, Any] = {"only_with": {"search": "local"}, "after_judging": True}


class SearchOptions(SeedOptions):
    search: str = option(
        "exact", "How to find the best partition.", choices=("exact", "local"), after_judging=True
    )
    strategy: str = option(
        "greedy", "How local search moves.", choices=("greedy", "random", "annealing"), **_OF_LOCAL_SEARCH
    )
    beam: int = option(
        10, "Partitions that local search keeps at a time (k).", within=(1, 1000), **_OF_LOCAL_SEARCH
    )
    patience: int = option(
        0, "More rounds of local search after one with no gain.", within=(0, 1000), **_OF_LOCAL_SEARCH
    )

    def local_search_settings(self) -> dict[str, str | int]:
        """What local search adds to a solver's identity. Exact search adds nothing."""
        names = ("search", "strategy", "beam", "patience", "solver_seed") if self.search == "local" else ()
        return {name: getattr(self, name) for name in names}
