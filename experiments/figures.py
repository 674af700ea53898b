"""The style that every figure shares, and helpers for drawing and saving them.

A figure is made by `panels`, within `style()`, and saved by `to_svg`. The same figure always gives
the same bytes, so committed results change only when their data does. matplotlib is slow to import,
so each function imports it when it is called.
"""

import io
import math
import re
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

import numpy as np

from stackpool.solver.batch import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"),
    *("#56b4e9", "#332288", "#882255", "#999933", "#777777"),
)
MARKERS = "os^DvP<X>*"
INK = "#1c1c1c"  # The colour of text and of lines that matter.
FAINT = "#b5b5b5"  # The colour of guide lines.
WIDTH = 7.0  # In inches. It is the width of the text on a journal's page.
# The labels that matplotlib gives to things which were drawn without one.
_UNLABELLED = re.compile(r"_(child|container)\d+|_nolegend_|")


def style() -> AbstractContextManager[None]:
    """A context in which to build and save figures. It ignores the user's own matplotlib settings.
    The runner calls a kind's `report` within it."""
    from matplotlib import cycler, style  # type: ignore[attr-defined]

    settings = {
        "font.size": 9,
        "text.parse_math": False,  # A dollar sign in a user's label is only a dollar sign.
        "axes.titlesize": 9.5,
        "axes.titleweight": "bold",
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#555555",
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=COLOURS),
        "grid.color": "#e8e8e8",
        "lines.linewidth": 1.4,
        "lines.markersize": 4,
        "legend.frameon": False,
        "svg.hashsalt": "stackpool",  # Otherwise the ids in an SVG are random.
    }
    return style.context(["default", settings])


def panels(
    count: int = 1, columns: int = 2, height: float = 3.0, **shared: Any
) -> "tuple[Figure, list[Axes]]":
    """A page-wide figure, and its `count` panels in reading order.

    Each row is `height` inches high. `shared` may be matplotlib's `sharex` or `sharey`.
    """
    from matplotlib.figure import Figure

    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(WIDTH, height * rows), layout="constrained")
    grid = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    # Where the last row is short, the panel above each gap needs its own labels.
    for place in range(count, len(grid)):
        grid[place].remove()
        grid[place - columns].tick_params(labelbottom=True)
    return figure, grid[:count]


def line_style(place: int) -> dict[str, Any]:
    """The colour, marker and dashes of a figure's line number `place`, as keywords for `plot`."""
    turn, index = divmod(place, len(COLOURS))
    dashes = ("-", "--", ":", "-.")[turn % 4]
    return {"color": COLOURS[index], "marker": MARKERS[index], "linestyle": dashes}


def error_bars(intervals: Sequence[Sequence[float]]) -> Floats:
    """How far each interval reaches below and above its value, with shape (2, intervals).

    An interval is a value and then its two ends. An end that is unknown, or NaN, gets no bar.
    """
    values, lows, highs = np.array(intervals).T
    return np.asarray(np.nan_to_num([values - lows, highs - values]).clip(0))


def percent_axis(axis: "Axis") -> None:
    """Label chances from 0 to 1 in percent. Call it after setting the scale."""
    from matplotlib.ticker import NullFormatter

    axis.set_major_formatter(lambda chance, _: f"{100 * chance:.10f}".rstrip("0").rstrip(".") + "%")
    axis.set_minor_formatter(NullFormatter())


def legend_below(figure: "Figure", columns: int = 5) -> None:
    """Put one legend for all the panels under the figure."""
    # matplotlib would leave out every label that starts with "_", even a user's. So the legend is
    # made with stand-in labels, which are then replaced.
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        artists: list[Any] = [*axes.lines, *axes.patches, *axes.collections, *axes.containers]
        entries |= {
            a.get_label(): a for a in artists if not _UNLABELLED.fullmatch(a.get_label() or "")
        }
    blanks = ["?"] * len(entries)
    legend = figure.legend(entries.values(), blanks, loc="outside lower center", ncols=columns)
    for text, label in zip(legend.get_texts(), entries, strict=True):
        text.set_text(label)


def to_svg(figure: "Figure") -> str:
    """The figure as SVG text. Letters are drawn as outlines, so it looks the same everywhere."""
    from matplotlib import rc_context
    from matplotlib.ticker import LogFormatterSciNotation, NullFormatter

    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        # A log axis labels itself in mathtext, which the style turns off.
        if isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
            axis.set_major_formatter("{x:,.10g}")
        if isinstance(axis.get_minor_formatter(), LogFormatterSciNotation):
            axis.set_minor_formatter(NullFormatter())

    def drawn(letters: str) -> str:
        with rc_context({"svg.fonttype": letters}):
            figure.savefig(
                text := io.StringIO(), format="svg", metadata={"Date": None, "Creator": None}
            )
        return text.getvalue()

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        outlines = drawn("path")
        # Letters that matplotlib's font lacks, such as Chinese, are left to the viewer's fonts.
        return drawn("none") if any("Glyph" in str(w.message) for w in caught) else outlines
