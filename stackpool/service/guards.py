"""Keeping the server for those that it is meant for, and within its limits."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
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
    """One that is slow to send its request is dropped, and sooner if another needs its place."""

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
        if not self.cycle.response_complete:
            self._stop_waiting()

    def on_response_complete(self) -> None:
        if not self.pipeline:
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


def _number(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host.removeprefix("::ffff:"))
    return None


def _host(address: str) -> str:
    with suppress(ValueError):
        return (urlsplit(address).hostname or "").rstrip(".")
    return ""


@dataclass
class OwnSiteOnly:
    """Stops a page of another site from using the server through its visitor's browser, either
    directly or by pointing its own name at this computer. Any site may link to the page."""

    app: ASGIApp
    origins: Sequence[str]

    def __post_init__(self) -> None:
        own = socket.gethostname().lower()
        self._names = {"", own, f"{own.partition('.')[0]}.local", *map(_host, self.origins)}

    def _refusal(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        host, reached = headers.get("host", ""), _number(scope["server"][0])
        name = _host(f"//{host}")
        local = name in self._names or name.rpartition(".")[2] == "localhost" or _number(name)
        if reached and reached.is_loopback and not local:
            message = f"This server is not {quote(name)}. To use that name, give it as an --origin."
            return Refusal(403, "wrong-host", message)
        source = "/".join((headers.get("origin") or headers.get("referer", "")).split("/")[:3])
        if relation := headers.get("sec-fetch-site"):
            foreign = relation not in ("same-origin", "none")
        else:  # which browsers leave out on plain HTTP
            foreign = source.partition("//")[2] != host and bool(source)
        works = scope["path"].startswith(("/v1/", "/sheet"))
        if works and foreign and source not in self.origins:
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
    """Refuses a large body by its stated length or, if it states none, as soon as it is large."""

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
