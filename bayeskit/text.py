"""Wording that errors and results share, and the escaping that keeps users' labels plain text."""

import difflib
import html
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass


def listing(items: Iterable[object], most: int = 8) -> str:
    """Quote the first few items.

    >>> listing("abc", most=2)
    "'a', 'b' and 1 more"
    """
    items = list(items)
    shown = ", ".join(repr(str(item)) if isinstance(item, str) else str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def suggestion(name: object, known: Iterable[object]) -> str:
    """The end of an error about a misspelt name: the nearest known one, or else all of them.

    >>> suggestion("Prise", ["price", "volume"])
    "did you mean 'price'?"
    """
    by_spelling = {str(item).casefold(): item for item in known}
    nearest = difflib.get_close_matches(str(name).casefold(), by_spelling, n=1)
    if nearest:
        return f"did you mean {listing([by_spelling[nearest[0]]])}?"
    return f"choose from {listing(by_spelling.values(), most=15)}"


def figure(value: float, digits: int = 3) -> str:
    """A number to about `digits` significant figures, as people write it.

    >>> figure(1234567.8), figure(0.012345), figure(2)
    ('1,234,568', '0.0123', '2.00')
    """
    if value == 0 or not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def span(low: float, high: float) -> str:
    """An interval, with as many figures as it takes to tell its ends apart.

    >>> span(0.7204, 0.9386), span(1.00012, 1.00034)
    ('0.720 to 0.939', '1.00012 to 1.00034')
    """
    ratio = max(abs(low), abs(high)) / (high - low) if high > low else 1
    digits = min(12, max(3, 2 + math.ceil(math.log10(ratio)))) if 0 < ratio < math.inf else 3
    return f"{figure(low, digits)} to {figure(high, digits)}"


def chance(probability: float) -> str:
    """A probability as a percentage that never rounds to a certainty.

    >>> chance(0.9785), chance(0.99999)
    ('97.9%', 'over 99.9%')
    """
    if probability > 0.999:
        return "over 99.9%"
    return "under 0.1%" if probability < 0.001 else f"{probability:.1%}"


def as_html(markup: str) -> str:
    """Wrap HTML so that Jupyter does not typeset what lies between two dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def for_figure(label: object) -> str:
    """A user's label, escaped so that matplotlib does not read `$5-$10` as mathematics."""
    return str(label).replace("$", r"\$")


@dataclass(frozen=True, repr=False)
class Report:
    """A few plain sentences. `str()` gives them as text, and a notebook shows them as paragraphs."""

    paragraphs: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n\n".join(self.paragraphs)

    def to_html(self) -> str:
        return as_html("".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in self.paragraphs))

    def to_markdown(self) -> str:
        lines = (" ".join(paragraph.split()) for paragraph in self.paragraphs)
        escaped = "\n\n".join(re.sub(r"[\\`*_\[\]<>$|~&#]|^[-+]", r"\\\g<0>", line) for line in lines)
        # A backslash alone does not stop Jupyter's MathJax, but it never pairs dollars across elements.
        return escaped.replace(r"\$", r"<span>\$</span>")

    _repr_html_ = to_html
