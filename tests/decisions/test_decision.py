"""Decision, against payoffs small enough to work out by hand and against Normal theory."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from scipy import stats

import bayeskit as bk


def test_by_hand():
    decision = bk.Decision({"safe": 4, "bold": [-2, 4, 10, 10]})
    assert decision.best == "bold"
    assert decision.expected_payoff.to_dict() == {"safe": 4, "bold": 5.5}
    assert decision.prob_loss.to_dict() == {"safe": 0, "bold": 0.25}
    assert decision.prob_best.to_dict() == {"safe": 0.375, "bold": 0.625}
    assert decision.expected_regret.to_dict() == {"safe": 3, "bold": 1.5}
    assert decision.value_of_information == 1.5


def test_normal_payoffs():
    decision = bk.Decision({"stop": 0, "go": stats.norm(1, 2).ppf((np.arange(100_000) + 0.5) / 100_000)})
    assert decision.value_of_information == approx(2 * stats.norm.pdf(0.5) - stats.norm.sf(0.5), abs=1e-4)
    assert decision.certainty_equivalent(4)["go"] == approx(1 - 2**2 / (2 * 4), abs=1e-3)


def test_extreme_risk_tolerances():
    decision = bk.Decision({"stop": 0, "go": [-1e6, 3e6]})
    assert decision.certainty_equivalent(1e-3)["go"] == approx(-1e6)
    assert decision.certainty_equivalent(1e25)["go"] == approx(1e6)
    with pytest.raises(ValueError, match="risk_tolerance"):
        decision.certainty_equivalent(0)


@given(arrays(float, (7, 3), elements=st.integers(-50, 50)))
def test_what_every_option_shares_changes_no_comparison(payoffs):
    plain, shifted = (bk.Decision(pd.DataFrame(table)) for table in (payoffs, payoffs + payoffs[:, :1]))
    assert plain.value_of_information == approx(payoffs.max(axis=1).mean() - payoffs.mean(axis=0).max())
    assert plain.expected_regret.equals(shifted.expected_regret)
    assert plain.prob_best.sum() == approx(1)


def test_draws_are_paired_by_position_and_copied():
    draws = np.array([1.0, 3.0])
    decision = bk.Decision({"a": draws, "b": pd.Series([2, 4], index=[1, 0])})
    draws[:] = 100
    assert decision.value_of_information == 0 and decision.best == "b"


@pytest.mark.parametrize(
    ("payoffs", "message"),
    [
        ({"a": [1, 2]}, "two options"),
        ({"a": [1, 2], "b": [1, 2, 3]}, "same number"),
        ({"a": [1, 2], "b": [1, np.nan]}, "'b' has missing"),
        ({"a": [1, 2], "b": []}, "'b' is empty"),
        ({"a": [1, 2], "b": [[1, 2], [3, 4]]}, "shape"),
        ({"a": [1, 2], "b": stats.norm()}, "rvs"),
        (pd.DataFrame([[1, 2, 3]], columns=list("aab")), "own name"),
    ],
)
def test_bad_payoffs_are_named(payoffs, message):
    with pytest.raises(ValueError, match=message):
        bk.Decision(payoffs)


def test_it_shows_as_a_table_whose_labels_stay_text():
    decision = bk.Decision({"<i>safe</i>": 4, "bold": [0, 0, 6, 6]})
    assert "Highest expected payoff: '<i>safe</i>'" in repr(decision)
    assert "<table" in decision._repr_html_() and "<i>" not in decision._repr_html_()
