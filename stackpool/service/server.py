"""Building the application and running it.

`create_app` puts the API, the page and the guards together, and needs no network. `serve` opens a
socket, tells the user where the server can be reached, and runs uvicorn until Ctrl-C.
"""

import gc
import re
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import PurePath

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException

from stackpool.page.site import AT_THE_TOP, TYPES, site_files
from stackpool.service import api
from stackpool.service.guards import BodyLimit, Connection, OwnSiteOnly
from stackpool.service.limits import CONNECTIONS, WorkLimits
from stackpool.service.refusals import refuse
from stackpool.service.turns import Turns
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_words import describe
from stackpool.solver.errors import InputError, quote
from stackpool.solver.methods import Effort
from stackpool.terminal import say

_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[^/\s*?#,]+")
_EVERYWHERE = ("0.0.0.0", "::")  # The hosts that mean every address of this computer.

# How long a thread may keep the GIL while another wants it. A quick request needs the GIL several
# times, and would wait Python's default of 0.005 each time behind slow work. It is a judgement.
_SWITCH_SECONDS = 0.001
# The new objects between garbage collections. A batch makes thousands of objects and no cycles, and
# at Python's default, collecting took a fifth of its time.
_OBJECTS_PER_COLLECTION = 20_000


def _origin(typed: str) -> str:
    """A typed origin as a browser would send it: in lower case, with no final slash or default
    port. Raises InputError if it is not an origin."""
    origin = re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", typed.lower().strip(" /"))
    if not _ORIGIN.fullmatch(origin):
        message = (
            f"An origin is a scheme and a host, as in https://example.com, not {quote(typed)}."
        )
        raise InputError("bad-origin", "origin", message)
    return origin


def _page(deck: Deck, address: str | None) -> APIRouter:
    """The paths of the page's files. The page starts with `deck`, and offers `address` as the way
    for other devices to reach it."""
    router = APIRouter(include_in_schema=False)
    # The files are held in memory, so that no path in a request ever reaches the file system.
    files = cache(lambda: site_files(deck, served=True, address=address))
    headers = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}

    def file(request: Request) -> Response:
        name = request.scope["path"].removeprefix("/") or "index.html"
        if name not in files():
            raise HTTPException(404)
        return Response(files()[name], headers=headers, media_type=TYPES[PurePath(name).suffix])

    for path in ("/", *(f"/{name}" for name in AT_THE_TOP), "/page-{rest:path}"):
        router.add_api_route(path, file, methods=["GET", "HEAD"])
    return router


def create_app(
    deck: Deck = STANDARD,
    origins: Sequence[str] = (),
    max_effort: Effort = "normal",
    limits: WorkLimits | None = None,
    address: str | None = None,
) -> FastAPI:
    """The whole application.

    `deck` is the house deck, `origins` are the other sites whose pages may call the API, and
    `address` is where other devices can reach the server, if they can.
    """
    app = FastAPI(
        title="Stackpool",
        summary="Optimal play and odds for the Deck-of-Cards Task.",
        version=version("stackpool"),
        docs_url=None,  # FastAPI's two viewers of the spec load scripts from other sites.
        redoc_url=None,
        exception_handlers=dict.fromkeys(
            (InputError, RequestValidationError, HTTPException), refuse
        ),
    )
    app.state.turns = Turns(limits or WorkLimits())
    app.include_router(api.routes(deck, max_effort, app.state.turns))
    app.include_router(_page(deck, address))
    app.add_middleware(BodyLimit)
    origins = list(map(_origin, origins))
    app.add_middleware(OwnSiteOnly, origins=origins)
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_private_network=True,
            allow_methods=("GET", "POST"),
            expose_headers=("Retry-After",),
        )
    return app


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Raises InputError, with the cause, if it cannot be opened."""
    if not host.strip():  # A socket would take an empty host to mean every address.
        raise InputError("cannot-listen", "host", "--host is empty. Give an address.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server(
            (host, port), family=family, backlog=CONNECTIONS, dualstack_ipv6=host == "::"
        )
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        message = f"Cannot listen on {quote(host)}, port {port}: {cause}. Change --port or --host."
        raise InputError("cannot-listen", "port", message) from None
    # Without this, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def network_address(host: str, port: int) -> str | None:
    """The URL at which other devices find a server that listens on `host` and `port`, or None if
    only this computer can reach it."""
    if host.startswith("127.") or host == "::1":
        return None
    if host in _EVERYWHERE:
        host = f"{socket.gethostname().partition('.')[0]}.local"
    return _url(host, port)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def greeting(host: str, port: int) -> str:
    """What is printed at the start: where the server is, and who can reach it."""
    address = network_address(host, port)
    here = _url("localhost" if host in _EVERYWHERE else host, port)
    lines = [f"Stackpool is at {here} (Ctrl-C stops it)."]
    if host in _EVERYWHERE:
        lines.append(f"On a phone, open {address} or use this computer's address.")
    if not address:
        lines.append("Only this computer can reach it. For a phone, add --host 0.0.0.0.")
    else:
        lines.append("Anyone on this network can use it: there is no password.")
    return "\n".join(lines)


class Server(uvicorn.Server):
    """uvicorn's server, with our limits on connections. Stopping it also stops its searches."""

    def __init__(self, app: FastAPI) -> None:
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            lifespan="off",
            http=Connection,
            ws="none",
            limit_concurrency=CONNECTIONS,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._turns: Turns = app.state.turns

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._turns.stopping = True
        await super().shutdown(sockets)


def serve(deck: Deck, host: str, port: int, origins: Sequence[str], max_effort: Effort) -> None:
    """Run the service until Ctrl-C. Port 0 picks a free port."""
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        host, port = listener.getsockname()[:2]
        app = create_app(deck, origins, max_effort, address=network_address(host, port))
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.freeze()  # What has been loaded so far stays, so the collector need not look at it.
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        print(greeting(host, port), flush=True)
        if not deck.is_standard:
            say(f"Deck: {describe(deck)}.")
        try:
            deck.check_rules("The page")
        except InputError as error:
            say(f"{error} Only the API is served.")
        Server(app).run([listener])
