"""What the page asks and is told, as plain functions. The server and the browser's worker both call them.

To add one, write `function(context, request) -> response` with two dataclasses, and list it in `VIEWS`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, get_type_hints


@dataclass(frozen=True)
class View:
    function_name: str  # "module:function" in this package, imported on first use
    uses_solver: bool = False  # such views take turns on one thread, and never hold up the others

    @property
    def function(self) -> Callable[[Any, Any], Any]:
        module, name = self.function_name.split(":")
        function: Callable[[Any, Any], Any] = getattr(import_module(f"{__name__}.{module}"), name)
        return function

    @property
    def request_type(self) -> Any:
        return get_type_hints(self.function)["request"]

    @property
    def response_type(self) -> Any:
        return get_type_hints(self.function)["return"]


# Each is served at api/NAME.
VIEWS = {
    "solve": View("advice:solve", uses_solver=True),
    "board": View("boards:board"),
    "read": View("boards:read"),
    "screenshot": View("screenshot:screenshot"),
    "game": View("game:game"),
    "respell": View("edits:respell"),
    "earlier-guess": View("edits:earlier_guess"),
    "advice": View("advice:advice", uses_solver=True),
    "solver-game": View("advice:solver_game", uses_solver=True),
    "review": View("reports:review", uses_solver=True),
    "check": View("reports:check", uses_solver=True),
}
