"""The API's paths. Each hands its request to the library, and sends back what that returns.

Work that is sure to be quick is done on the event loop. Anything that may search goes through
`Turns`, which runs it in a thread. The docstring of each path's function is published in
/openapi.json, so it is written for those who call the API.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic_core import to_json

from stackpool import calls
from stackpool.service import bodies
from stackpool.service.answers import (
    Batch,
    Cards,
    CheckedPosition,
    DeckCards,
    Failure,
    Hand,
    Health,
    Problem,
    Ready,
)
from stackpool.service.limits import BODY_BYTES
from stackpool.service.schemas import schema
from stackpool.service.turns import Turns
from stackpool.solver import progress
from stackpool.solver.cards import parse_cards
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.errors import InputError
from stackpool.solver.methods import Effort
from stackpool.solver.position import Position, check_dealt, unseen_after
from stackpool.solver.rules import wins
from stackpool.solver.targets import Target, parse_target
from stackpool.strategies.advisor.answers import Answer, Hint, Odds, TaskOdds
from stackpool.strategies.advisor.grading import Grade, advice
from stackpool.strategies.advisor.hints import parse_effort
from stackpool.strategies.methods import look_up_method

# The error replies that any path may give, as OpenAPI lists them.
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": schema(Problem), "description": f"The body is over {BODY_BYTES:,} bytes."},
    422: {"model": schema(Problem), "description": "Bad input, or more than the server allows."},
    429: {"model": schema(Problem), "description": "Too much work is queued. See Retry-After."},
}
# The sheet is one self-contained page, so the browser is told to load nothing else for it.
_SHEET_POLICY = "default-src 'unsafe-inline'; img-src data:"


def _json(answer: Answer) -> Response:
    """An answer as a reply. This skips FastAPI's own checking and encoding, which are slower."""
    return Response(to_json(answer.to_dict()), media_type="application/json")


@lru_cache(maxsize=32)
def _sheet(deck: Deck, targets: tuple[Target, ...]) -> str:
    """The cheat sheet as HTML. The latest are kept, since a changed deck's is slow to make."""
    from stackpool.cheat_sheet.content import make_sheet

    return make_sheet(deck, targets).page(back="./")


def routes(house_deck: Deck, max_effort: Effort, turns: Turns) -> APIRouter:
    """Every path of the API. `house_deck` is the deck of a request that names none."""
    router = APIRouter(responses=_REFUSALS, generate_unique_id_function=lambda route: route.name)
    efforts = get_args(Effort)
    allowed = efforts[: efforts.index(max_effort) + 1]
    # The targets whose hints on the standard deck are looked up, with no search.
    instant = {target for target in Target if look_up_method(STANDARD, target)}

    async def reply(request: Request, work: Callable[[], Answer]) -> Response:
        """Do `work` in a thread when its turn comes, and send its answer."""
        return await turns.run(lambda: _json(work()), request.is_disconnected)

    def question(body: bodies.HintRequest) -> tuple[Position, Effort]:
        """The position and effort that are asked for. Raises InputError if either is refused."""
        if (effort := parse_effort(body.effort)) not in allowed:
            message = (
                f"This server allows effort up to {max_effort}. "
                f"Ask for that, or start it with --max-effort {effort}."
            )
            raise InputError("effort-too-high", "effort", message)
        return body.position(house_deck), effort

    @router.post("/v1/hint", response_model=schema(Hint))
    async def hint(body: bodies.HintRequest, request: Request) -> Response:
        """Rank every swap in a position, best first."""
        position, effort = question(body)
        if position.target in instant and position.deck.is_standard and not position.forgotten:
            return _json(advice(position, effort))  # This costs less than starting a thread.
        return await reply(request, lambda: advice(position, effort))

    @router.post("/v1/hint/batch", response_model=schema(Batch))
    async def hint_batch(body: bodies.BatchRequest, request: Request) -> Response:
        """Many hints. A position that breaks the rules gets an `error` in its place."""

        def work() -> Answer:
            hints: list[Hint | Failure] = []
            with progress.working("Hints", len(body.hints)) as advance:
                for each in body.hints:
                    try:
                        hints.append(advice(*question(each)))
                    except InputError as error:
                        hints.append(Failure(Problem(**error.to_dict())))
                    advance(1)
            return Batch(tuple(hints))

        return await reply(request, work)

    @router.post("/v1/odds", response_model=schema(Odds))
    async def odds(body: bodies.OddsRequest, request: Request) -> Response:
        """The chance of one target, or of all eight, from a fresh shuffle."""
        deck = body.chosen_deck(house_deck)
        return await reply(request, lambda: calls.odds(body.target, deck=deck))

    @router.post("/v1/task", response_model=schema(TaskOdds))
    async def task(body: bodies.TaskRequest, request: Request) -> Response:
        """A Task's target, cost and chance."""
        deck = body.chosen_deck(house_deck)
        return await reply(
            request, lambda: calls.task(body.task, body.rank, body.crystals, deck=deck)
        )

    @router.post("/v1/grade", response_model=schema(Grade))
    async def grade(body: bodies.GradeRequest, request: Request) -> Response:
        """What a swap gives up against the best one, as `stackpool review` judges it."""
        position, swap = body.position(house_deck), body.swap()
        return await reply(request, lambda: calls.grade(position, swap))

    @router.post("/v1/prepare", response_model=schema(Ready))
    async def prepare(body: bodies.OddsRequest, request: Request) -> Response:
        """Do a deck's solving now, so that its first hint need not wait."""

        def work() -> Answer:
            calls.prepare(body.target, deck=body.chosen_deck(house_deck))
            return Ready()

        return await reply(request, work)

    @router.post("/v1/hand", response_model=schema(Hand))
    async def hand(body: bodies.HandRequest) -> Response:
        """Whether a Stack wins, which an opening Stack can before any Pool."""
        deck, stack = body.chosen_deck(house_deck), parse_cards(body.stack, "stack")
        check_dealt(stack, "stack")
        unseen_after(deck, stack=stack)
        return _json(Hand(wins(deck.goal(parse_target(body.target)), stack), deck.rules))

    @router.post("/v1/position", response_model=schema(CheckedPosition))
    async def position(body: bodies.PositionRequest) -> Response:
        """Check a position without solving it, and spell it in the standard way."""
        found = body.position(house_deck)
        cards = found.stack, found.pool, found.discards
        deck = DeckCards.of(found.deck)
        return _json(CheckedPosition(found.target, *cards, found.forgotten, deck))

    @router.post("/v1/deck", response_model=schema(DeckCards))
    async def deck(body: bodies.DeckRequest) -> Response:
        """The deck that the options describe, card by card."""
        return _json(DeckCards.of(body.chosen_deck(house_deck)))

    @router.post("/v1/cards", response_model=schema(Cards))
    async def cards(body: bodies.CardsRequest) -> Response:
        """Read cards as people type them."""
        return _json(Cards(parse_cards(body.cards)))

    @router.get("/sheet", responses={200: {"content": {"text/html": {}}}}, response_model=None)
    async def sheet(query: Annotated[bodies.SheetQuery, Query()], request: Request) -> Response:
        """The cheat sheet, as a page. A changed deck's takes up to two minutes."""
        deck = query.chosen_deck(house_deck)
        targets = tuple(Target) if query.target is None else (parse_target(query.target),)
        page = await turns.run(lambda: _sheet(deck, targets), request.is_disconnected)
        return HTMLResponse(page, headers={"Content-Security-Policy": _SHEET_POLICY})

    @router.get("/health", response_model=schema(Health))
    async def health() -> Response:
        """Answers at once, however busy the server is."""
        return _json(Health(len(turns.slow.running), len(turns.slow.waiting)))

    return router
