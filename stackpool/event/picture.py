"""The chains as boxes and arrows, each Task below those that it comes after."""

import textwrap
from typing import TYPE_CHECKING

from rich.cells import cell_len

from stackpool.event.attempts import on_purse
from stackpool.event.forecast import Forecast
from stackpool.event.reading import Event
from stackpool.event.tables import shown
from stackpool.experiments import figures

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = 5
_COLUMN_INCHES, _ROW_INCHES = 1.95, 1.15
_HALF_WIDTH, _HALF_HEIGHT = 0.45, 0.34  # of a box, in columns and rows
_LETTERS = 21  # across a box
_LINE = 0.135  # in rows
_FILLS = {"open": "#e3f0f8", "blocked": "#eeeeee", "stuck": "#fbdcc8"}

_Places = dict[str, tuple[float, float]]  # a column and a row for each Task


def _groups(event: Event) -> list[list[str]]:
    """Tasks that arrows join, the largest group first."""
    groups: list[set[str]] = []
    for end in event.ends:
        chain = set(event.chains[end])
        joined = chain.union(*(group for group in groups if group & chain))
        groups = [*(group for group in groups if not group & chain), joined]
    ordered = [[name for name in event.tasks if name in group] for group in groups]
    return sorted(ordered, key=len, reverse=True)


def _rows(event: Event, group: list[str]) -> list[list[str]]:
    """Each Task goes in the first row with room below all that it comes after, and near them."""
    rows: list[list[str]] = []
    row_of: dict[str, int] = {}
    for name in group:
        row = max((row_of[before] + 1 for before in event.tasks[name].after), default=0)
        while row < len(rows) and len(rows[row]) == _COLUMNS:
            row += 1
        rows += [[]] * (row == len(rows))
        rows[row].append(name)
        row_of[name] = row
    across: dict[str, float] = {}

    def beneath(name: str) -> float:
        after = event.tasks[name].after
        return sum(across[before] for before in after) / max(1, len(after))

    for names in rows:
        names.sort(key=beneath)
        across |= {name: place - (len(names) - 1) / 2 for place, name in enumerate(names)}
    return rows


def layout(event: Event) -> _Places:
    """Each group drops into the columns that are free highest up."""
    places: _Places = {}
    free = [0] * _COLUMNS
    for group in _groups(event):
        rows = _rows(event, group)
        width = max(map(len, rows))
        top, left = min((max(free[n : n + width]), n) for n in range(_COLUMNS - width + 1))
        free[left : left + width] = [top + len(rows)] * width
        for row, names in enumerate(rows, top):
            start = left + (width - len(names)) / 2
            places |= {name: (start + place, row) for place, name in enumerate(names)}
    return places


def _lines(text: str, most: int, room: int = _LETTERS) -> list[str]:
    """At most so many lines. Wide letters, such as Chinese, take the room of two."""
    width = room * len(text) // max(len(text), cell_len(text))
    lines = textwrap.wrap(text, width)
    return lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1][: width - 1]}…"]


def picture(forecast: Forecast) -> "Figure":
    from matplotlib.patches import FancyArrowPatch, Rectangle

    places = layout(forecast.event)
    columns, rows = (max(ends) + 1 for ends in zip(*places.values(), strict=True))
    figure, (axes,) = figures.panels(height=_ROW_INCHES * rows)
    figure.set_layout_engine("none")
    figure.set_figwidth(_COLUMN_INCHES * (columns + 0.2))
    axes.set(position=(0, 0, 1, 1), xlim=(-0.6, columns - 0.4), ylim=(rows - 0.5, -0.5))
    axes.set_axis_off()
    for name, (x, y) in places.items():
        task, able = forecast.event.tasks[name], forecast.able[name]
        fill = _FILLS["stuck" if not able else "blocked" if forecast.stuck_at(name) else "open"]
        corner = x - _HALF_WIDTH, y - _HALF_HEIGHT
        axes.add_patch(
            Rectangle(
                corner, 2 * _HALF_WIDTH, 2 * _HALF_HEIGHT, fc=fill, ec=figures.FAINT, zorder=2
            )
        )
        who = "nobody can"
        if able:
            chance = shown(on_purse(able[:1]))
            who = f"{_lines(able[0].character.name, 1, _LETTERS + 2 - len(chance))[0]} {chance}"
        # One line at a time, so that each stays centred when the viewer's fonts set it.
        lines = [*(title := _lines(name, 2)), *_lines(task.task, 1), who]
        for place, line in enumerate(lines):
            weight = "bold" if place < len(title) else "normal"
            down = _LINE * (place - (len(lines) - 1) / 2)
            axes.text(x, y + down, line, ha="center", va="center", size=8.5, weight=weight)
        # An arrow that other arrows imply is left out.
        implied = {each for before in task.after for each in forecast.event.chains[before][:-1]}
        for from_x, from_y in (places[before] for before in task.after if before not in implied):
            # An arrow that skips rows bends, and is drawn over the boxes so as not to seem theirs.
            skips = y - from_y > 1
            axes.add_patch(
                FancyArrowPatch(
                    (from_x + 0.3 * skips, from_y + _HALF_HEIGHT),
                    (x + 0.3 * skips, y - _HALF_HEIGHT),
                    arrowstyle="-|>",
                    connectionstyle=f"arc3,rad={-0.6 / (y - from_y) * skips}",
                    mutation_scale=11,
                    color="#555555",
                    linewidth=0.8,
                    shrinkA=0,
                    shrinkB=0,
                    zorder=2.5,
                )
            )
    return figure
