"""A fitted regression in plain sentences."""

import re
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bayeskit.checks import Floats
from bayeskit.inference.design import Design, is_log_of
from bayeskit.inference.distributions import describe
from bayeskit.inference.intervals import hdi
from bayeskit.text import Report, chance, figure, span

if TYPE_CHECKING:
    from bayeskit.inference.regression import Regression

MOST_TERMS = 6


def write_report(model: "Regression", draws: pd.DataFrame) -> Report:
    design = model.design
    outcome = design.response_column if is_log_of(design.response, design.response_column) else design.response
    terms = [name for name in design.names if name != "Intercept"] or ["Intercept"]
    # Numbers before categories, so that eleven months do not crowd out the price.
    terms.sort(key=lambda name: name.endswith("]"))
    findings = [_finding(design, name, outcome, draws[name].to_numpy()) for name in terms[:MOST_TERMS]]
    if len(terms) > MOST_TERMS:
        findings.append(f"The other {len(terms) - MOST_TERMS:,} terms are in the fit's summary.")
    held = " Each figure holds the other columns fixed." if len(design.predictors) > 1 else ""
    opening = f"This describes {outcome} in {len(design.y):,} rows. Ranges are 90% highest-density intervals.{held}"
    caveat = (
        "Main caveat: these are associations. Unless the values were assigned at random, changing one "
        "may not change the outcome as shown, and nothing here applies beyond the range of the data."
    )
    return Report((opening, *findings, priors_sentence(model), " ".join([caveat, *echo_warning(design, draws)])))


def priors_sentence(model: "Regression") -> str:
    given = ", ".join(f"{name} ~ {describe(prior)}" for name, prior in model.given_priors.items())
    defaults = "wide defaults, scaled to the data, that favour no direction"
    if len(model.given_priors) == len(model.design.names) + 1:
        return f"Priors: {given}."
    return f"Priors: {given}; otherwise {defaults}." if given else f"Priors: {defaults}."


def _finding(design: Design, name: str, outcome: str, draws: Floats) -> str:
    change, size = _change(design, name)
    if not change:
        return f"The coefficient of {name} is {figure(draws.mean())} ({hdi(draws)})."
    relative = is_log_of(design.response, design.response_column)
    effects, unit = (100 * np.expm1(size * draws), "%") if relative else (size * draws, "")
    sign = 1 if np.median(effects) >= 0 else -1
    direction, interval = "higher" if sign > 0 else "lower", span(*hdi(sign * effects))
    return (
        f"{change}, {outcome} is about {figure(abs(np.median(effects)))}{unit} {direction} ({interval}{unit}). "
        f"The chance that it is {direction} at all is {chance(np.mean(sign * effects > 0))}."
    )


def _change(design: Design, name: str) -> tuple[str, float]:
    """The comparison that a coefficient makes, in words, and how far that moves its column.

    A column that also enters through a square or an interaction has no such plain reading.
    """
    used = [column for column in design.predictors if name in design.terms_using(column)]
    if len(used) != 1:
        return "", 0
    column, siblings = used[0], design.terms_using(used[0])
    if siblings == [column]:
        if design.data[column].isin([0, 1]).all():
            return f"Where {column} is yes (1) rather than no (0)", 1
        # A step of 1 says nothing useful about a share that runs from 0 to 0.2, or an income.
        reach = float(np.ptp(design.data[column]))
        step = 1 if 1 <= reach < 10_000 or not reach else 10.0 ** np.floor(np.log10(reach / 10) + 1e-9)
        return f"For each extra {step:,.12g} of {column}", step
    if siblings == [name] and is_log_of(name, column):
        return f"Where {column} is 10% higher", np.log(1.1)
    pattern = rf"(?:C\(`?)?{re.escape(column)}(?:`?\))?\[T\.(.*)\]"
    levels = [match[1] for sibling in siblings if (match := re.fullmatch(pattern, sibling)) and "]:" not in sibling]
    if len(levels) == len(siblings):
        (reference,) = {str(value) for value in design.data[column].unique()} - set(levels)
        return f"Where {column} is {levels[siblings.index(name)]} rather than {reference}", 1
    return "", 0


def echo_warning(design: Design, draws: pd.DataFrame) -> list[str]:
    """A sentence if each row's residual resembles the one before, or else nothing."""
    residuals = design.y - design.x @ draws[design.names].mean().to_numpy()
    echo = residuals[1:] @ residuals[:-1] / (residuals @ residuals) if residuals.any() else 0
    if echo <= max(0.2, 3 / np.sqrt(len(residuals))):
        return []
    return [
        f"Neighbouring rows miss in the same direction (correlation {echo:.2f}), "
        "so if the rows are in time order the ranges are too narrow."
    ]
