"""The cheat sheet as PDF, HTML or Markdown."""

import json
import re
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

from stackpool.app.sheet.content import Sheet, make_sheet
from stackpool.solver.cards import SUIT_SYMBOLS, SUITS
from stackpool.solver.deck import Deck
from stackpool.solver.targets import Target

_CARD = re.compile(r"\b([2-9TJQKA])([cdhs])\b")
_VERB = re.compile(r"\b([Tt]ake|[Gg]ive up)\b")


def _symbols(text: str) -> str:
    return _CARD.sub(lambda m: m[1].replace("T", "10") + SUIT_SYMBOLS[SUITS.index(m[2])], text)


def _template(name: str) -> str:
    return files("stackpool.app.sheet").joinpath(name).read_text(encoding="utf-8")


def _words(sheet: Sheet) -> str:
    return _symbols(json.dumps(sheet.words(), ensure_ascii=False))


def _fill(name: str, sheet: Sheet, dressed: Callable[[str], str], **options: Any) -> str:
    from jinja2 import Template

    template = Template(
        _template(name), trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, **options
    )
    return str(template.render(json.loads(_words(sheet)), dressed=dressed))


def html(sheet: Sheet) -> str:
    from markupsafe import Markup, escape

    def dressed(text: str) -> str:
        marked = re.sub(r"\w*[♦♥]", r'<span class="red">\g<0></span>', str(escape(text)))
        return Markup(_VERB.sub(r"<b>\1</b>", marked))

    return _fill("sheet.html", sheet, dressed, autoescape=True)


def markdown(sheet: Sheet) -> str:
    return _fill("sheet.md", sheet, lambda text: _VERB.sub(r"**\1**", text))


def typeset(sheet: Sheet, paper: str = "a4", **options: Any) -> Any:
    """The PDF, or what typst makes with other `options`. One target makes a pocket card."""
    import typst

    inputs = {"sheet": _words(sheet), "paper": paper}
    source = _template("sheet.typ").encode()
    return typst.compile(source, sys_inputs=inputs, ignore_system_fonts=True, **options)


def sheet_html(deck: Deck, targets: Sequence[Target] = tuple(Target)) -> str:
    """A page that needs no other file."""
    return html(make_sheet(deck, targets))
