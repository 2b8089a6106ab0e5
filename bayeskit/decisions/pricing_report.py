"""A pricing result in plain sentences."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from bayeskit.inference.intervals import hdi
from bayeskit.inference.regression_report import echo_warning, priors_sentence
from bayeskit.text import Report, chance, figure

if TYPE_CHECKING:
    from bayeskit.decisions.pricing import BestPrice


def headline(best: "BestPrice") -> str:
    low, high = best.prices[[0, -1]]
    if best.at_edge:
        end, way = ("highest", "rises") if best.price == high else ("lowest", "falls")
        return (
            f"The data show no peak: expected profit is greatest at {_money(best, best.price)}, the {end} price "
            f"observed, and may go on growing as the price {way}. The chance that the best price is at or beyond "
            f"an edge of the data ({_money(best, low, high)}) is {chance(best.prob_at_edge)}."
        )
    text = (
        f"Expected profit peaks at a price of {_money(best, best.price)}. "
        f"The 90% HDI of the best price is {_money(best, *hdi(best.price_draws))}."
    )
    if best.prob_at_edge >= 0.01:
        text += (
            f" That interval looks only at observed prices ({_money(best, low, high)}), "
            f"and the chance that the peak lies beyond them is {chance(best.prob_at_edge)}."
        )
    return text


def write_report(best: "BestPrice") -> Report:
    design = best.fit.model.design
    conditions = " and ".join(f"{name} is {_plain(value)}" for name, value in best.at)
    opening = (
        f"This weighs {best.column} against {design.response_column} in {len(design.y):,} rows, at a unit cost of "
        f"{_money(best, best.unit_cost)}{', where ' + conditions if conditions else ''}. Profit is for one row of the "
        "data, before fixed costs. Ranges are 90% highest-density intervals (HDIs)."
    )
    caveat = (
        "Main caveat: unless the prices were set at random, whatever moved them may have moved demand too, and "
        "another form of demand curve could put the peak elsewhere. The ranges allow for neither."
    )
    priors = priors_sentence(best.fit.model)
    return Report((opening, headline(best), _gain(best), _advice(best), priors, " ".join([caveat, *_warnings(best)])))


def _gain(best: "BestPrice") -> str:
    median = best.fit.model.design.data[best.column].median()
    peak, usual = best.expected_profit.argmax(), np.abs(best.prices - median).argmin()
    profit = best.profit_draws[:, peak]
    text = (
        f"At {_money(best, best.price)}, expected profit is {_money(best, best.profit)} ({_money(best, *hdi(profit))})."
    )
    if peak == usual:
        return f"{text} That is already the median price in the data."
    gain = profit - best.profit_draws[:, usual]
    return (
        f"{text} That is {_money(best, gain.mean())} more ({_money(best, *hdi(gain))}) than near the median price of "
        f"{_money(best, median)}, and the chance that it is more at all is {chance(np.mean(gain > 0))}."
    )


def _advice(best: "BestPrice") -> str:
    if best.at_edge:
        side = "above" if best.price == best.prices[-1] else "below"
        return f"Do not read this as the best price. Test prices near and {side} it, assigned at random, and fit again."
    return (
        f"Any price from {_money(best, *best.near_best(0.01))} gives up at most 1% of expected profit. "
        "Try one on a small scale, assigned at random, before adopting it."
    )


def _warnings(best: "BestPrice") -> Iterator[str]:
    design, volume = best.fit.model.design, best.volume_draws.mean(axis=0)
    if volume[-1] >= volume[0]:
        yield "Here the model has sales rising with price, which usually means that something it omits drives both."
    if np.mean(best.volume_draws == 0, axis=0).max() > 0.5:
        yield "At some observed prices the model predicts a negative volume, counted here as 0; a log may fit better."
    for name, value in best.at:
        seen = design.data[name]
        if name in design.levels or seen.nunique() <= 2:
            tried = design.data[best.column][seen == value]
            if len(tried) and not tried.min() <= best.price <= tried.max():
                yield f"Where {name} is {_plain(value)}, prices ran only from {_money(best, tried.min(), tried.max())}."
        if seen.dtype == float and not seen.min() <= float(value) <= seen.max():
            known = f"{_plain(seen.min())} to {_plain(seen.max())}"
            yield f"The value {_plain(value)} for {name} lies outside the data ({known})."
    yield from echo_warning(design, best.fit.draws)


def _money(best: "BestPrice", *amounts: float) -> str:
    """An amount, or a range of two, written as the prices are. The currency is the user's, so there is no symbol."""
    return " to ".join(f"{x:,.{best.decimals}f}" if 0.1 <= abs(x) < 100 else figure(x) for x in amounts)


def _plain(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if value.is_integer() else f"{value:.6g}"
