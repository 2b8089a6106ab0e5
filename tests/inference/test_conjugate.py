import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import special, stats

import bayeskit as bk


@pytest.mark.parametrize("prior", [stats.beta(5, 2), stats.beta(b=2, a=3), stats.uniform()])
def test_beta_binomial_matches_numerical_integration(prior):
    rates = np.linspace(0, 1, 4001)
    weights = prior.pdf(rates) * stats.binom.pmf(7, 20, rates)
    assert bk.beta_binomial(7, 20, prior).pdf(rates) == approx(weights / np.trapezoid(weights, rates), abs=1e-6)


@pytest.mark.parametrize("prior", [stats.gamma(3, scale=2), stats.expon(scale=4)])
def test_gamma_poisson_matches_numerical_integration(prior):
    rates = np.linspace(0, 40, 4001)
    weights = prior.pdf(rates) * stats.poisson.pmf(12, 2.5 * rates)
    assert bk.gamma_poisson(12, 2.5, prior).pdf(rates) == approx(weights / np.trapezoid(weights, rates), abs=1e-6)


def test_normal_gamma_predictive_matches_a_grid_over_mean_and_precision():
    x = [5.2, 6.1, 4.7, 5.9]
    mu, precision = np.meshgrid(np.linspace(0, 11, 300), np.linspace(0.005, 14, 400))
    sd = precision**-0.5
    logs = stats.gamma.logpdf(precision, 3, scale=1 / 1.5) + stats.norm.logpdf(mu, 5, sd / np.sqrt(2))
    weights = special.softmax(logs + sum(stats.norm.logpdf(value, mu, sd) for value in x))
    predictive = bk.NormalGamma(5, 2, 3, 1.5).update(x).predictive()
    assert predictive.cdf(6.5) == approx(np.sum(weights * stats.norm.cdf(6.5, mu, sd)), abs=1e-5)


@given(st.lists(st.floats(-100, 100), max_size=12), st.integers(0, 12))
def test_normal_gamma_does_not_care_about_batches(x, cut):
    prior = bk.NormalGamma(1, 2, 3, 4)
    assert vars(prior.update(x[:cut]).update(x[cut:])) == approx(vars(prior.update(x)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bk.beta_binomial(12, 10), "exceeds trials"),
        (lambda: bk.beta_binomial(0.9, 10), "whole number"),
        (lambda: bk.beta_binomial(np.nan, 10), "finite"),
        (lambda: bk.beta_binomial(1, 2, stats.norm(0.5, 0.1)), "must be a Beta"),
        (lambda: bk.beta_binomial(1, 2, stats.beta(2, 2, scale=100)), "must be a Beta"),
        (lambda: bk.gamma_poisson(1, 2, stats.gamma(2, 3)), "scale="),
        (lambda: bk.gamma_poisson(1, 0, stats.gamma(2)), "exposure"),
        (lambda: bk.NormalGamma(0, 0, 1, 1), "kappa"),
        (lambda: bk.NormalGamma(0, 1, 1, 1).update([1, np.nan]), "missing"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
