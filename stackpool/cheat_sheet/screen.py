"""Printing the cheat sheet in a terminal.

content.py supplies the words. This module only lays them out, as the templates beside it do for the
PDF, HTML and Markdown.
"""

import textwrap

from stackpool.cheat_sheet.content import Sheet
from stackpool.terminal import out, print_table, say

_WIDEST = 100  # Columns. It is a judgement of the longest line that is easy to read.


def _paragraph(text: str, indent: int = 0) -> None:
    """Print text wrapped to the terminal, with each line after the first indented."""
    say(textwrap.fill(text, min(out.width, _WIDEST) - 1, subsequent_indent=" " * indent))


def _show_terms(terms: list[dict[str, str]]) -> None:
    for term in terms:
        _paragraph("{name}: {meaning}".format_map(term), 2)


def show_sheet(sheet: Sheet) -> None:
    words = sheet.words()
    _paragraph(words["deck"])
    say("\nYour first move", "bold")
    for number, step in enumerate((*words["game"], words["method"]), 1):
        _paragraph(f"  {number}. {step}", 5)
    if words["learn_first"]:
        say("\nWhat to learn first", "bold")
    for advice in words["learn_first"]:
        _paragraph(advice)
    if words["terms"]:
        say("\nWords in the rules", "bold")
    _show_terms(words["terms"])
    for section in words["sections"]:
        say(f"\n{section['difficulty']} {section['title']}", "bold")
        _paragraph(section["figures"])
        _show_terms(section["terms"])
        for number, rule in enumerate(section["rules"], 1):
            _paragraph(f"  {number}. {rule}", 5)
        if short := section["short"]:
            _paragraph("{name} ({figures}): {rules}".format_map(short), 2)
        if example := section["example"]:
            text = "Example: Stack {stack}. Pool {pool}. Discards {discards}. {working}"
            _paragraph(text.format_map(example), 2)
    say("")
    headings = ("Difficulty", "Best play", "List", "Short", "Crystals", "List", "Short")
    print_table(headings, words["odds"], 1)
    _paragraph(words["notes"])
