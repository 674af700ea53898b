"""Printing rolls, hits, odds, sheets and the catalogue in a terminal.

The figures come finished from stackpool.bridge. The helpers at the top, which print lists of facts
and tables, serve the other modules of this folder too.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from stackpool.bridge.catalogue import Entry
from stackpool.bridge.damage import Attack, HitOdds
from stackpool.bridge.dice import Pair, RollOdds, ratio
from stackpool.bridge.odds import Declaration, Odds
from stackpool.bridge.sheets import StationPage
from stackpool.bridge.tasks import Difficulty
from stackpool.solver.wording import counted, percent
from stackpool.terminal import out


def chance(value: Fraction, digits: int = 2) -> str:
    return percent(float(value), certain=value in (0, 1), digits=digits)


def mean(value: Fraction) -> str:
    return f"{float(value):.2f}"


def die(pair: Pair) -> str:
    return f"{pair.target} or less, two on {'a 1' if pair.critical == 1 else f'1–{pair.critical}'}"


def show_facts(facts: Iterable[tuple[str, str]]) -> None:
    """Print names and texts in two columns, leaving out any whose text is empty."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for name, text in facts:
        if text:
            table.add_row(name, Text(text))
    show(table)


def show_table(
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    bold: int = -1,
    indent: int = 0,
    prose: bool = False,
) -> None:
    """Print a table with row number `bold` stressed. Figures are set right, and `prose` left."""
    table = Table(box=None, header_style="dim", pad_edge=False)
    for column, heading in enumerate(headings):
        figures = column and not prose
        table.add_column(Text(heading), justify="right" if figures else "left", overflow="fold")
    for number, row in enumerate(rows):
        table.add_row(*map(Text, row), style="bold" if number == bold else None)
    show(table, indent)


def show(block: Table | Text, indent: int = 0) -> None:
    """Print with a hanging indent, and without the spaces that would pad out each line."""
    lines = out.render_lines(Padding(block, (0, 0, 0, indent)), pad=False)
    for line in lines:
        text = Text.assemble(*((part.text, part.style or "") for part in line))
        text.rstrip()
        out.print(text, soft_wrap=True)


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        show(Text(note, "dim"))


def show_roll(odds: RollOdds) -> None:
    rows = [
        ("Passes", chance(odds.p_success), ratio(odds.p_success)),
        ("Succeeds at Cost", chance(odds.p_at_cost), ratio(odds.p_at_cost)),
        ("Mean Momentum", mean(odds.expected_momentum), ratio(odds.expected_momentum)),
        ("Complication", chance(odds.p_complication), ratio(odds.p_complication)),
    ]
    show_table(("", "", "exactly"), rows if odds.p_at_cost else rows[:1] + rows[2:], bold=0)
    if odds.p_success:
        out.print()
        tails = [sum(odds.momentum[least:], Fraction()) for least in range(1, 7)]
        headings = [f"{least}+" for least, tail in enumerate(tails, 1) if tail]
        if headings:
            cells = [chance(tail, 1) for tail in tails if tail]
            show_table(("Momentum", *headings), [("Chance", *cells)])


def show_hit(odds: HitOdds, rolled: bool) -> None:
    if odds.spend and (odds.spend.price or rolled):
        advice = (
            f"Spend {odds.spend.price}: {odds.spend}." if odds.spend.price else "Spend nothing."
        )
        out.print(advice, style="bold")
    if rolled:
        breaches = counted(int(odds.expected_breaches), "Breach", "Breaches")
        out.print(f"{odds.expected_damage} damage past Resistance, {breaches}.")
        out.print(f"Shields left: {odds.expected_shields}.")
        show_notes(odds.notes)
        return
    rows = [
        ("Mean damage", mean(odds.expected_damage), ratio(odds.expected_damage)),
        ("Mean Breaches", mean(odds.expected_breaches), ratio(odds.expected_breaches)),
        ("Mean Shields left", mean(odds.expected_shields), ratio(odds.expected_shields)),
        ("Shields at 0", chance(odds.p_shields_down), ratio(odds.p_shields_down)),
    ]
    show_table(("", "", "exactly"), rows, bold=0)
    out.print()
    headings = map(str, range(len(odds.breaches)))
    show_table(("Breaches", *headings), [("Chance", *(chance(p, 1) for p in odds.breaches))])
    show_notes(odds.notes)


def rated_by(entry: Entry) -> str:
    if not entry.leader:
        return "the Gamemaster's choice" if entry.rolled else ""
    *attributes, discipline = map(str.title, entry.leader)
    return f"{' or '.join(attributes)} + {discipline}"


def _effect_facts(entry: Entry) -> list[tuple[str, str]]:
    spends = "\n".join(map(str, entry.offers))
    return [("Needs", entry.needs), ("Effect", entry.effect), ("Spends", spends)]


def show_entry(entry: Entry) -> None:
    station = "any station" if entry.station == "any" else entry.station
    out.print(f"{entry.name} ({station})", style="bold")
    rating = "; ".join(filter(None, (str(entry.difficulty), entry.varies)))
    show_facts(
        [
            ("Leader", rated_by(entry)),
            ("Ship", " + ".join(entry.ship).title()),
            ("Difficulty", rating if entry.rolled else "no roll"),
            ("Power", str(entry.power or "")),
            *_effect_facts(entry),
            ("Inputs", ", ".join(entry.accepted_inputs)),
        ]
    )


def show_catalogue(entries: Iterable[Entry]) -> None:
    table = Table(box=None, header_style="dim", pad_edge=False)
    for heading in ("Entry", "Station", "Leader", "Difficulty", "Power"):
        table.add_column(heading, no_wrap=heading == "Entry")
    for entry in entries:
        rating = f"{entry.difficulty}{'*' if entry.varies else ''}" if entry.rolled else "no roll"
        leader = rated_by(entry) if entry.leader else ("any" if entry.rolled else "")
        table.add_row(entry.id, entry.station, leader, rating, str(entry.power or ""))
    show(table)
    out.print("\n* It varies. For one entry in full: stackpool bridge entries ENTRY", style="dim")


def show_sheets(pages: Iterable[StationPage]) -> None:
    notes: list[str] = []
    for page in pages:
        out.rule(
            Text(": ".join(dict.fromkeys((page.station, page.officer))), "bold"),
            align="left",
            style="dim",
        )
        for card in page.cards:
            out.print()
            show(Text.assemble((card.title, "bold"), f"  {card.subtitle}"))
            for line in card.lines:
                show(Text(line), 2)
            if card.grid:
                show_table(card.grid.headings, card.grid.rows, indent=2, prose=card.grid.prose)
        out.print()
        notes = page.notes
    show(Text("\n".join(notes), "dim"))


def show_odds(odds: Odds) -> None:
    if not (odds.declared and odds.difficulty and odds.chosen):
        verdict = "has no roll of its own" if odds.entry.carries else "has no roll, and cannot fail"
        out.print(f"{odds.entry.name} {verdict}.", style="bold")
        show_facts(_effect_facts(odds.entry))
        if odds.entry.carries:
            out.print(f"\nName a Task after {odds.entry.id} to see its odds.", style="dim")
        return
    task, roll = odds.declared.task, odds.chosen.roll
    ways = "".join(f", by {entry.name}" for entry in odds.via)
    out.print(
        f"{task.officer.name}: {task.name}{ways}. Passes {chance(odds.p_success)} on"
        f" {roll.dice} dice{' and the Determination die' if roll.determination else ''}.",
        style="bold",
    )
    costs = [f"{n} {coin}" for n, coin in ((task.power, "Power"), (task.threat, "Threat")) if n]
    bonus = odds.difficulty.bonus
    other, lowest = roll.opposition, 21 - roll.complication_range
    show_facts(
        [
            ("Difficulty", _why(odds.difficulty)),
            ("Dice", "\n".join(_dice(odds.declared))),
            (
                "Against",
                f"{other.dice} dice at {other.pair}, Difficulty {other.difficulty}"
                if other
                else "",
            ),
            ("Complicates", f"on {lowest}–20" if roll.complication_range > 1 else ""),
            ("Costs", " and ".join(costs)),
            ("Bonus", f"{bonus} Momentum on a pass" if bonus else ""),
            ("Attack", _attack(odds.attack) if odds.attack else ""),
        ]
    )
    out.print()
    headings = ["Dice", "Price", "Passes", "Adds", "Momentum", "Complication"]
    if odds.attack:
        headings += ["Damage", "Breaches"]
    show_table(
        headings,
        [
            (
                f"{option.roll.dice}{' + Det.' if option.roll.determination else ''}",
                str(option.price),
                chance(option.odds.p_success),
                "" if option.adds is None else f"+{float(option.adds) * 100:.2f}",
                mean(option.odds.expected_momentum),
                chance(option.odds.p_complication),
                *(
                    mean(v)
                    for v in (option.expected_damage, option.expected_breaches)
                    if v is not None
                ),
            )
            for option in odds.options
        ],
        bold=odds.options.index(odds.chosen),
    )
    means = "Momentum, damage and Breaches are means" if odds.attack else "Momentum is the mean"
    show(Text(f"Price is in Momentum or Threat. {means} over all rolls, before spends.", "dim"))
    show_notes(odds.notes)
    out.print()
    show_facts(_effect_facts(odds.entry))


def _why(rating: Difficulty) -> str:
    base, *changes = rating.terms
    if not changes:
        return f"{rating.value} ({base.reason})"
    lines = [f"  {base.change} {base.reason}"]
    lines += [f" {term.change:+} {term.reason}".replace(" -", " −", 1) for term in changes]
    return "\n".join([f"{rating.value}, from", *lines])


def _dice(declared: Declaration) -> list[str]:
    task = declared.task
    rollers = [(f"{task.officer.name}, {task.ratings}".rstrip(", "), task.leader)]
    if task.ship:
        rollers.append((f"The ship, {f'{task.system} + {task.department}'.title()}", task.ship))
    rollers += [(f"Assist from {name},", pair) for name, pair in declared.helpers]
    return [f"{who} {pair}: {die(pair)}" for who, pair in rollers]


def _attack(attack: Attack) -> str:
    parts = (
        counted(attack.dice, "Challenge Die", "Challenge Dice") if attack.dice else "",
        f"+{attack.flat} damage" if attack.flat else "",
        str(attack.qualities),
    )
    return f"{', '.join(filter(None, parts))}, against Resistance {attack.resistance}"
