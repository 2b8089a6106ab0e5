"""The integrals against closed forms and against SciPy's adaptive quadrature."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, special

from bayeskit.decisions.quadrature import best_and_loss

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
shapes = st.floats(-3, 12).map(lambda power: 10**power)


def solve(*arms):
    return best_and_loss(*np.array(arms, dtype=float).T)


def first_beats_second(a, b, c, d):
    """The finite sum, for a whole number `a`."""
    i = np.arange(a)
    return np.exp(special.betaln(c + i, b + d) - np.log(b + i) - special.betaln(1 + i, b) - special.betaln(c, d)).sum()


@given(st.integers(1, 3000), *[st.floats(-3, 5).map(lambda power: 10**power)] * 3)
def test_two_arms_match_the_finite_sum(a, b, c, d):
    chances, losses = solve((a, b), (c, d))
    assert chances[0] == approx(first_beats_second(a, b, c, d), abs=1e-8)
    gain = a / (a + b) * first_beats_second(a + 1, b, c, d) - c / (c + d) * first_beats_second(a, b, c + 1, d)
    assert losses[1] == approx(gain, abs=1e-8)


@given(shapes, shapes)
def test_a_flat_arm_loses_to_any_other_with_the_chance_of_its_mean(a, b):
    chances, losses = solve((a, b), (1, 1))
    assert chances[0] == approx(a / (a + b), abs=1e-9)
    assert losses[1] == approx(a * (a + 1) / ((a + b) * (a + b + 1)) / 2, abs=1e-9)


@given(st.lists(st.floats(-3, 9).map(lambda power: 10**power), min_size=2, max_size=12))
def test_powers_of_a_uniform_win_in_proportion(powers):
    chances, losses = solve(*[(power, 1) for power in powers])
    powers = np.array(powers)
    assert chances == approx(powers / powers.sum(), abs=1e-9)
    assert losses == approx(1 / (powers + 1) - 1 / (powers.sum() + 1), abs=1e-9)


@given(st.lists(st.tuples(shapes, shapes), min_size=2, max_size=6))
def test_chances_sum_to_one_and_every_arm_implies_the_same_expected_maximum(arms):
    chances, losses = solve(*arms)
    assert chances.sum() == approx(1, abs=1e-8)
    assert np.ptp(losses + [a / (a + b) for a, b in arms]) < 1e-9


def test_one_view_against_a_billion_under_jeffreys_prior():
    chances, _ = solve((0.5, 1.5), (5e7 + 0.5, 9.5e8 + 0.5))
    assert chances[1] == approx(special.betainc(0.5, 1.5, 0.05), abs=1e-8)


def test_trillions_of_views_match_the_normal_limit():
    a, b = np.array([1e12, 1e12 + 1e6]), np.array([2e12, 2e12 - 1e6])
    sd = np.sqrt(np.sum(a * b / (a + b) ** 3))
    assert best_and_loss(a, b)[0][1] == approx(special.ndtr(1e6 / 3e12 / sd), abs=1e-8)


def test_many_close_arms_match_adaptive_quadrature():
    a = np.random.default_rng(0).binomial(400, 0.1, 200) + 1.0
    b, top = 402 - a, a.argmax()

    def others_below(level):
        return np.delete(special.betainc(a, b, special.betaincinv(a[top], b[top], level)), top).prod()

    assert best_and_loss(a, b)[0][top] == approx(integrate.quad(others_below, 0, 1, epsabs=1e-10)[0], abs=1e-8)
