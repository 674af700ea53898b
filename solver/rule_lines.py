"""House rules as lines of text, such as "pool-size 3" or "may-pass yes".

The same lines serve in a deck file, in a saved game and at the prompt of `stackpool play`. A line's
*kind* is the name of a field of `Rules`, with hyphens, just as the command line spells it.
"""

import re
from dataclasses import fields, replace

from stackpool.solver.errors import InputError, quote
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.solver.wording import NUMBERS

# For each kind of line, the field of `Rules` that it sets.
RULE_KINDS = {field.name.replace("_", "-"): field.name for field in fields(Rules)}
ANSWERS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}

# A pattern for the kinds that are several words, which people join in any way or not at all.
JOINED_KINDS = "|".join(
    kind.replace("-", "[-_ ]?").replace("wraparound", "wrap[-_ ]?around")
    for kind in ("ace-low", *RULE_KINDS)
)
_BY_LETTERS = {kind.replace("-", ""): kind for kind in ("ace-low", *RULE_KINDS)}


def usual_kind(typed: str) -> str:
    """The kind of a line in its usual spelling: "pool-size" for "Pool size" or "pool_size"."""
    return _BY_LETTERS.get(re.sub("[-_ ]", "", typed.lower()), typed.lower())


def rule_value(kind: str, typed: str) -> int | bool | None:
    """The value that the text after a kind gives its rule. Bad text raises `InputError`.

    A rule that is only on or off is turned on by its name alone. None is no limit on the Pools.
    """
    name, word = RULE_KINDS[kind], typed.strip().strip("\"'").lower()
    if isinstance(getattr(WRITTEN, name), bool):
        if word in ("", *ANSWERS):
            return ANSWERS.get(word, True)
        wanted = "yes or no"
    else:
        word = re.sub(r"\s*cards?$" if kind == "pool-size" else r"\s*pools?$", "", word)
        if kind == "max-pools" and word == "none":
            return None
        if re.fullmatch("[0-9]{1,4}", word):
            return int(word)
        if word in NUMBERS[1:]:
            return NUMBERS.index(word)
        wanted = "a number of cards" if kind == "pool-size" else "a number of Pools or none"
    raise InputError("bad-ruling", name, f"{kind} is {wanted}, not {quote(typed)}.")


def with_rule(rules: Rules, kind: str, typed: str) -> Rules:
    """`rules` after one line. It raises `InputError` for a value that the rule cannot have."""
    return replace(rules, **{RULE_KINDS[kind]: rule_value(kind, typed)})  # type: ignore[arg-type]


def rule_text(rules: Rules, kind: str) -> str:
    """What follows the kind, on the line that sets one rule as `rules` has it."""
    value = getattr(rules, RULE_KINDS[kind])
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def rule_lines(rules: Rules) -> dict[str, str]:
    """By kind, the text of a line for each rule that differs from the written ones."""
    changes = rules.changes
    return {kind: rule_text(rules, kind) for kind, name in RULE_KINDS.items() if name in changes}
