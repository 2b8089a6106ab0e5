import numpy as np
import pytest
import xarray
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import bayeskit as bk


@given(st.floats(1.5, 500), st.floats(1.5, 500), st.floats(0.1, 0.97))
def test_an_hdi_holds_its_probability_and_is_equally_dense_at_both_ends(a, b, prob):
    belief = stats.beta(a, b)
    low, high = bk.hdi(belief, prob)
    assert belief.cdf(high) - belief.cdf(low) == approx(prob)
    assert belief.pdf(low) == approx(belief.pdf(high), rel=0.01)


@given(st.lists(st.integers(-50, 50), min_size=2, max_size=30), st.sampled_from([0.5, 0.8, 0.9]))
def test_no_shorter_interval_holds_as_many_draws(draws, prob):
    enough = [b - a for a in draws for b in draws if sum(a <= x <= b for x in draws) >= prob * len(draws) - 1e-9]
    values, counts = np.unique(draws, return_counts=True)
    for belief in (draws, bk.Grid(values, counts)):
        low, high = bk.hdi(belief, prob)
        assert high - low == min(enough)


def test_edges_flat_tops_and_counts():
    assert bk.hdi(stats.expon()) == approx((0, np.log(10)))
    assert bk.hdi(stats.uniform()) == approx((0.05, 0.95))
    assert bk.hdi(stats.binom(10, 0.5), 0.85) == (3, 7)


def test_arrays_need_an_axis_unless_their_axes_are_named():
    draws = np.random.default_rng(0).normal([0, 10], 1, size=(4, 5000, 2))
    with pytest.raises(ValueError, match="axis"):
        bk.hdi(draws[0])
    low, high = bk.hdi(xarray.DataArray(draws, dims=["chain", "draw", "term"]))
    assert (low, high) == (approx([-1.645, 8.355], abs=0.08), approx([1.645, 11.645], abs=0.08))
    assert np.array_equal(bk.hdi(draws[0], axis=0), bk.hdi(draws[0].T, axis=1))


@pytest.mark.parametrize(
    ("x", "prob", "cause"), [([], 0.9, "empty"), ([1, np.inf], 0.9, "infinite"), ([1, 2], 90, "0.9"), (3, 0.9, "many")]
)
def test_bad_input_is_named(x, prob, cause):
    with pytest.raises(ValueError, match=cause):
        bk.hdi(x, prob)
