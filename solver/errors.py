"""The error that bad input raises, and helpers that word it.

The Python calls, the commands and the HTTP service all report a user's mistake as an `InputError`.
Its message says what is wrong and, where it can, what to do.
"""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be read or breaks the rules.

    `code` names the kind of fault, `field` the argument, and `message` is for a person.
    """

    def __init__(self, code: str, field: str, message: str) -> None:
        super().__init__(code, field, message)
        self.code = code
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return self.message

    def to_dict(self) -> dict[str, str]:
        return {"code": self.code, "field": self.field, "message": self.message}


def quote(value: object) -> str:
    """A user's value, short and with control characters escaped, to go in a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown_name(field: str, kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a `name` that is not one of `known`. It suggests the closest, or lists them."""
    choices = list(known)
    close = get_close_matches(str(name)[:60].lower(), choices, n=1)
    mend = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(choices)}."
    return InputError(
        f"unknown-{kind.replace(' ', '-')}", field, f"Unknown {kind} {quote(name)}. {mend}"
    )


def whole_number(value: object, field: str, least: int = 0) -> int:
    """`value` as an int. Raises InputError unless it is an integer of at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        message = f"{field} must be a whole number, {least} or more, not {quote(value)}."
        raise InputError("bad-number", field, message)
    return int(value.__index__())
