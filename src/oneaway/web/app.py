"""The routes: one for each of `play`'s views, and the page's files."""

import asyncio
import datetime
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import Body, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import PlainValidator

from oneaway.errors import InputError, UnavailableError
from oneaway.lexicon.store import Lexicon
from oneaway.play.adviser import Adviser
from oneaway.play.views import VIEWS, View
from oneaway.play.views.messages import from_json, to_json
from oneaway.puzzle.archive import fetch_puzzle
from oneaway.puzzle.board import printable
from oneaway.puzzle.puzzle import Puzzle
from oneaway.puzzle.samples import sample_puzzles
from oneaway.solvers.base import Solver
from oneaway.solvers.solution import Solution
from oneaway.web.page import STATIC, settings_module
from oneaway.web.runtimes import READER_FILES, reader_file

# Not the system's table, which on Windows may call a script plain text.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


@dataclass
class Refusal:
    """One sentence that names the cause."""

    detail: str


class _ServerContext:
    def __init__(self, solver: Solver) -> None:
        self.adviser = Adviser(solver)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon()

    def puzzle_of(self, date: datetime.date) -> Puzzle:
        try:
            return fetch_puzzle(date)
        except UnavailableError as error:
            print(printable(str(error)), file=sys.stderr)  # the details are for whoever runs the server
            raise UnavailableError(
                f"Cannot download the puzzle for {date}. Check your connection, or type the cards."
            ) from None


def create_app(solver: Solver) -> FastAPI:
    """The app, which `Guard` should wrap before it is served."""
    app = FastAPI(
        title="oneaway",
        version=version("oneaway"),
        # FastAPI's own pages load their code from a CDN, so /docs is a static page here.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Refusal}, "503": {"model": Refusal}},
        exception_handlers={InputError: _refuse, UnavailableError: _refuse, RequestValidationError: _refuse},
    )
    context = _ServerContext(solver)
    # Solvers are not thread-safe, and a slow model or download must not hold up the rules.
    solving, others = ThreadPoolExecutor(1, "solver"), ThreadPoolExecutor(4, "views")
    for name, view in VIEWS.items():
        _add_view(app, name, view, context, solving if view.uses_solver else others)

    @app.get("/api/examples")
    def examples() -> dict[str, int]:
        """How many sample puzzles there are, as "count"."""
        return {"count": len(sample_puzzles())}

    @app.get("/static/settings.js", include_in_schema=False)
    def settings() -> Response:
        reader = {name: f"reader/{name}" for name in READER_FILES}
        return _file("settings.js", settings_module("../", reader).encode())

    @app.get("/reader/{name}", include_in_schema=False)
    def reader(name: str) -> Response:
        if name not in READER_FILES:
            raise HTTPException(404)
        try:
            return _file(name, reader_file(name))
        except UnavailableError as error:
            print(printable(str(error)), file=sys.stderr)
            raise

    files = {f"/static/{file.name}": file for file in STATIC.iterdir() if file.is_file()}
    files |= {"/": STATIC / "index.html", "/docs": STATIC / "docs.html"}

    @app.get("/{path:path}", include_in_schema=False)
    def page(path: str) -> Response:
        if not (file := files.get(f"/{path}")):
            raise HTTPException(404)
        return _file(file.name, file.read_bytes())

    return app


def _add_view(app: FastAPI, name: str, view: View, context: _ServerContext, pool: ThreadPoolExecutor) -> None:
    function, kind = view.function, view.request_type

    async def route(request: Any) -> Response:
        response = await asyncio.wrap_future(pool.submit(function, context, request))
        return Response(json.dumps(response, default=to_json), media_type="application/json")

    # Pydantic only describes the request. `from_json` checks it, here as in the browser.
    checked = PlainValidator(partial(from_json, kind), json_schema_input_type=kind)
    route.__annotations__["request"] = Annotated[Any, checked, Body()]
    described = Solution if name == "solve" else view.response_type
    app.post(f"/api/{name}", name=name, description=function.__doc__, response_model=described)(route)


def _file(name: str, content: bytes) -> Response:
    return Response(content, media_type=_MEDIA_TYPES.get(PurePath(name).suffix, "application/octet-stream"))


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        cause = error.errors()[0].get("ctx", {}).get("error")
        error = cause if isinstance(cause, InputError) else InputError("The request must be a JSON object.")
    return JSONResponse(
        {"detail": printable(str(error))}, 503 if isinstance(error, UnavailableError) else 422
    )
