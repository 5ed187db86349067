"""The figures' common style. No display is needed, and no global state changes."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import matplotlib
from matplotlib.figure import Figure

Arguments = ParamSpec("Arguments")
_INK, MUTED = "#1f2430", "#8a91a0"
# Okabe and Ito's colours, which the colour-blind can tell apart.
_SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555")
_MARKERS = "os^Dv"
WIDE = 9.6
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.parse_math": False,
    "svg.hashsalt": "mazemage",
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "axes.edgecolor": MUTED,
    "grid.color": "#e6e8ec",
    "legend.frameon": False,
} | dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _INK)


@contextmanager
def _style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        yield


class Plot(Figure):
    """A figure that is saved in its own style, and that a notebook shows without pyplot."""

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        """Save it, as `Figure.savefig` does."""
        with _style():
            super().savefig(*arguments, **keywords)

    def svg(self) -> str:
        """Give the text of an SVG file, which is the same for the same data."""
        text = io.StringIO()
        self.savefig(text, format="svg", metadata={"Date": None})
        return text.getvalue()

    def _repr_png_(self) -> bytes:
        content = io.BytesIO()
        self.savefig(content, format="png")
        return content.getvalue()


def styled(draw: Callable[Arguments, Plot]) -> Callable[Arguments, Plot]:
    """Apply the style while a function draws."""

    @wraps(draw)
    def in_style(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Plot:
        with _style():
            return draw(*arguments, **keywords)

    return in_style


def short(name: str, longest: int = 36) -> str:
    """Keep the end of a long name."""
    return name if len(name) <= longest else f"…{name[1 - longest :]}"


def line_style(number: int) -> dict[str, Any]:
    """Give the colour and marker of a series."""
    marker = _MARKERS[number % len(_MARKERS)]
    return {"color": _SERIES[number % len(_SERIES)], "marker": marker, "markersize": 3.5}
