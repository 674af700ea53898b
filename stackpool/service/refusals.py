"""Error replies, which all have one form: JSON with `code`, `field` and `message`.

An error may come from the library (InputError), from pydantic's check of a body, from the server's
limits (`Refusal`), or from the router, as for an unknown path. `refuse` handles them all.
"""

from collections.abc import Mapping
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from stackpool.service.bodies import EXPECTED
from stackpool.service.limits import BATCH_SIZE
from stackpool.solver.errors import InputError, quote

_NOT_JSON = "Send one JSON object, in UTF-8, with the header Content-Type: application/json."


class Refusal(HTTPException):
    """A request that may be sound, but that the server will not take."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(status, message, {"Retry-After": "2"} if status in (429, 503) else None)
        self.code = code


def _input_error(fault: Mapping[str, Any]) -> InputError:
    """One of pydantic's validation errors, in the words that the library would use."""
    # "loc" is the path to the bad value, such as ("body", "hints", 3, "stack").
    kind, place = fault["type"], fault["loc"][1:]
    if kind == "json_invalid":
        message = f"That is not JSON: {fault['ctx']['error']}, at character {place[0]}."
        return InputError("bad-json", "body", message)
    if not place:
        return InputError("bad-json", "body", _NOT_JSON)
    prefix = ""
    if place[0] == "hints" and len(place) > 2:
        prefix, place = f"hints[{place[1]}].", place[2:]
    name = quote(place[0])[1:-1]  # The name is the caller's own text, so it is made safe to show.
    field = prefix + name
    if kind == "missing":
        return InputError("missing-field", field, f"{field} is required.")
    if kind == "extra_forbidden":
        return InputError("unknown-field", field, f"There is no field named {field}.")
    if name == "hints" and kind == "too_long":
        message = f"A batch holds at most {BATCH_SIZE} positions, not {len(fault['input']):,}."
        return InputError("batch-too-large", field, message)
    message = f"{field} must be {EXPECTED.get(name, 'a short text')}, not {quote(fault['input'])}."
    return InputError("bad-field", field, message)


async def refuse(request: Request, error: Exception) -> JSONResponse:
    """The reply to an error. Bad input gets status 422, and anything else keeps its own status."""
    if isinstance(error, RequestValidationError):
        # A misspelt name also leaves a field missing; the misspelling is the cause.
        error = _input_error(min(error.errors(), key=lambda e: e["type"] != "extra_forbidden"))
    elif isinstance(error, HTTPException) and error.status_code == 400:
        error = InputError("bad-json", "body", _NOT_JSON)
    if isinstance(error, InputError):
        return JSONResponse(error.to_dict(), 422)
    assert isinstance(error, HTTPException)
    if isinstance(error, Refusal):
        code, message = error.code, error.detail
    else:
        code = error.detail.lower().replace(" ", "-")
        message = f"{error.detail}. /openapi.json lists the paths and their methods."
    refusal = InputError(code, "request", message)
    return JSONResponse(refusal.to_dict(), error.status_code, error.headers)
