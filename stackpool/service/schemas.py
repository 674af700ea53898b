"""The schema of each reply, for /openapi.json.

Answers are plain dataclasses, but FastAPI describes only pydantic models well. So a model is
derived from each answer's type annotations, and the description cannot drift from the reply. These
models only describe: no reply passes through one.
"""

import operator
from dataclasses import fields
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, Field, create_model

from stackpool.solver.cards import Card
from stackpool.solver.rules import Rules
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.answers import SCHEMA

# The types that are sent as text.
_SPELLED: dict[Any, Any] = {
    Card: Annotated[str, Field(pattern="^([2-9TJQKA][cdhs]|Jk)$", examples=["Kd"])],
    Target: Annotated[str, Field(json_schema_extra={"enum": list(map(str, Target))})],
}
# Descriptions of the fields whose names are not enough.
_MEANINGS = {
    "win": "The chance of success under the best play.",
    "basis": "exact: low, win and high are equal. bounded: the chance is proved to lie from low "
    "to high. estimated: that is a 95% interval.",
    "assumption": "What is assumed about cards that nobody can name, and whose play an "
    "estimate under house rules rests on. Null if there is nothing to say. basis holds under it.",
    "swaps": "Best first. Empty if the Stack has already won. "
    "A pass has null for its discard and its take.",
    "rules": "The house rules that differ from the written ones. Absent if none does.",
}


def _in_json(kind: Any) -> Any:
    """The type that a value of the Python type `kind` has in a reply."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is tuple:
        return list[_in_json(parts[0])]  # type: ignore[misc]
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(_in_json, parts))
    if hasattr(kind, "to_dict") or kind is Rules:
        return schema(kind)
    return _SPELLED.get(kind, kind)


@cache
def schema(answer: Any) -> type[BaseModel]:
    """A pydantic model with the fields that the class `answer` sends, which may be its attributes
    or its properties."""
    model: dict[str, Any] = {}
    for name in getattr(answer, "JSON", None) or [field.name for field in fields(answer)]:
        if name == "schema":  # pydantic's models have a method of this name, so it needs an alias.
            model["version"] = (Literal[SCHEMA], Field(alias=name, title="Schema"))
            continue
        getter = getattr(getattr(answer, name, None), "fget", None)
        kind = get_type_hints(getter)["return"] if getter else get_type_hints(answer)[name]
        # A default factory marks a field as one that may be absent, and publishes no default.
        optional = answer is Rules or name in getattr(answer, "OPTIONAL", ())
        absent: Any = {"default_factory": dict} if optional else {}
        model[name] = (_in_json(kind), Field(description=_MEANINGS.get(name), **absent))
    return create_model(answer.__name__, **model)
