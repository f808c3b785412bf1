"""What every request passes before the app sees it: a Host check and a size limit."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from oneaway.puzzle.readers import MAX_FILE_BYTES
from oneaway.web.page import content_policy

MAX_BODY_BYTES = 64_000
# A puzzle file is sent as base64, which is a third longer.
_LARGER_BODIES = {"/api/read": MAX_FILE_BYTES * 4 // 3 + MAX_BODY_BYTES}

_HEADERS = {
    "Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Guard:
    """Refuses other host names, so that a site cannot reach the server by pointing its own name at it.

    Loopback is always allowed. An address cannot be pointed elsewhere, so `any_address` is safe for a
    server that is meant to be reached over the network.
    """

    def __init__(self, app: ASGIApp, names: Collection[str] = (), any_address: bool = False) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in names)}
        self._any_address = any_address

    def _allows(self, host_header: str) -> bool:
        try:
            host = urlsplit(f"//{host_header}").hostname or ""
            return host in self._names or ipaddress.ip_address(host).is_loopback or self._any_address
        except ValueError:
            return False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def refuse(status: int, sentence: str) -> None:
            await JSONResponse({"detail": sentence}, status)(scope, receive, send_with_headers)

        headers = Headers(scope=scope)
        if not self._allows(headers.get("host", "")):
            return await refuse(400, "This server does not answer to that host name.")
        limit = _LARGER_BODIES.get(scope["path"], MAX_BODY_BYTES)
        body = await _read_body(headers, receive, limit)
        if body is None:
            return await refuse(413, f"A request holds at most {limit // 1000:,} kB.")
        # Another site's page can send a form or plain text here unasked, but not JSON.
        if scope["method"] == "POST" and not headers.get("content-type", "").startswith("application/json"):
            return await refuse(415, "Send the request with Content-Type: application/json.")
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send_with_headers)


async def _read_body(headers: Headers, receive: Receive, limit: int) -> bytes | None:
    """The whole body, or None as soon as it proves too long."""
    if int(headers.get("content-length", 0)) > limit:
        return None
    body, more = bytearray(), True
    while more:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > limit:
            return None
    return bytes(body)
