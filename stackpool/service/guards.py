"""Three guards that act on a request before any path sees it.

- `Connection` closes connections that are slow to send a request, so they cannot fill the server.
- `OwnSiteOnly` refuses requests that another web site makes through its visitor's browser.
- `BodyLimit` refuses bodies that are too large.

The first extends uvicorn's HTTP protocol, and the other two are ASGI middleware.
"""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from stackpool.service import limits
from stackpool.service.limits import BODY_BYTES
from stackpool.service.refusals import Refusal, refuse
from stackpool.solver.errors import quote


class Connection(HttpToolsProtocol):
    """An HTTP connection that has a deadline for sending each request.

    `_deadline` is set only while the server is waiting for the client. When the server is full, a
    new connection closes the one that has been waited for longest.
    """

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) >= limits.CONNECTIONS:
            silent = {
                other: other._deadline.when()
                for other in self.connections
                if isinstance(other, Connection) and other._deadline
            }
            if silent:
                min(silent, key=silent.__getitem__)._drop()
        self._await_request()

    def on_message_complete(self) -> None:
        super().on_message_complete()
        # If the reply went before the body had all come, the next request's deadline is running.
        if not self.cycle.response_complete:
            self._stop_waiting()

    def on_response_complete(self) -> None:
        if not self.pipeline:  # No further request has arrived yet.
            self._await_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _await_request(self) -> None:
        self._stop_waiting()
        self._deadline = self.loop.call_later(limits.ARRIVAL_SECONDS, self._drop)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None

    def _drop(self) -> None:
        self._stop_waiting()
        self.connections.discard(self)
        self.transport.close()


@lru_cache(maxsize=64)  # Every request asks, and nearly always about the same name.
def _as_ip_address(host: str) -> IPv4Address | IPv6Address | None:
    """`host` as an IP address, or None if it is a name. An IPv4 address mapped into IPv6 is
    returned as IPv4."""
    with suppress(ValueError):
        return ip_address(host.removeprefix("::ffff:"))
    return None


@lru_cache(maxsize=64)  # Every request asks, and nearly always about the same name.
def _host_name(address: str) -> str:
    """The host of a URL without its port, or "" if it has none that can be read."""
    with suppress(ValueError):
        return (urlsplit(address).hostname or "").rstrip(".")
    return ""


@dataclass
class OwnSiteOnly:
    """Stops a page of another site from using the server through its visitor's browser.

    Such a page could send its requests directly (cross-site request forgery), which the browser's
    headers reveal. Or it could point its own name at this computer (DNS rebinding), which the Host
    header reveals. The sites in `origins` may do either, and any site may link to the page.
    """

    app: ASGIApp
    origins: Sequence[str]

    def __post_init__(self) -> None:
        own = socket.gethostname().lower()
        self._names = {"", own, f"{own.partition('.')[0]}.local", *map(_host_name, self.origins)}

    def _refusal(self, scope: Scope) -> Refusal | None:
        """Why this request is refused, or None if it may pass."""
        headers = Headers(scope=scope)
        host, reached = headers.get("host", ""), _as_ip_address(scope["server"][0])
        name = _host_name(f"//{host}")
        local = (
            name in self._names or name.rpartition(".")[2] == "localhost" or _as_ip_address(name)
        )
        if reached and reached.is_loopback and not local:
            message = f"This server is not {quote(name)}. To use that name, give it as an --origin."
            return Refusal(403, "wrong-host", message)
        # This is the scheme and host of the page that sent the request, if a page did.
        source = "/".join((headers.get("origin") or headers.get("referer", "")).split("/")[:3])
        if relation := headers.get("sec-fetch-site"):
            foreign = relation not in ("same-origin", "none")
        else:  # Browsers leave that header out on plain HTTP.
            foreign = source.partition("//")[2] != host and bool(source)
        asks_for_work = scope["path"].startswith(("/v1/", "/sheet"))
        if asks_for_work and foreign and source not in self.origins:
            message = "Another site asked for this. To allow that site, give it as an --origin."
            return Refusal(403, "wrong-origin", message)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = (
            self._refusal(scope) if scope["type"] == "http" and "*" not in self.origins else None
        )
        answer = await refuse(Request(scope), refusal) if refusal else self.app
        await answer(scope, receive, send)


class BodyLimit:
    """Refuses a body of over BODY_BYTES: at once if its stated length is too great, and otherwise
    as soon as that much has arrived."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def limited() -> Message:
            nonlocal size
            if int(Headers(scope=scope).get("content-length", 0)) <= BODY_BYTES:
                message = await receive()
                size += len(message.get("body", b""))
                if size <= BODY_BYTES:
                    return message
            raise Refusal(413, "body-too-large", f"A body holds at most {BODY_BYTES:,} bytes.")

        await self.app(scope, limited if scope["type"] == "http" else receive, send)
