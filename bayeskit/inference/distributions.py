"""Recognise, read and name SciPy's frozen distributions, which serve as priors and posteriors."""

from typing import Any

import numpy as np
from scipy import stats

type Distribution = Any  # SciPy exports no name for the type of `stats.beta(2, 3)`


def is_distribution(x: object) -> bool:
    return isinstance(getattr(x, "dist", None), stats.rv_continuous | stats.rv_discrete)


def is_discrete(distribution: Distribution) -> bool:
    return isinstance(distribution.dist, stats.rv_discrete)


def parameters(distribution: Distribution) -> dict[str, float]:
    """A distribution's parameters by name, however they were passed.

    >>> parameters(stats.gamma(2, scale=3))
    {'a': 2, 'loc': 0, 'scale': 3}
    """
    shapes = (distribution.dist.shapes or "").replace(",", " ").split()
    defaults = {"loc": 0} if is_discrete(distribution) else {"loc": 0, "scale": 1}
    names = [*shapes, *defaults]
    given = defaults | dict(zip(names, distribution.args, strict=False)) | distribution.kwds
    return {name: given[name] for name in names}


def describe(distribution: Distribution) -> str:
    """A distribution as a statistician would write it.

    >>> describe(stats.beta(5, 2)), describe(stats.uniform(1, 9)), describe(stats.expon(scale=2))
    ('Beta(5, 2)', 'Uniform(1, 10)', 'expon(scale=2)')
    """

    def short(value: float) -> str:
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"

    def call(family: str, *values: float) -> str:
        return f"{family}({', '.join(map(short, values))})"

    match distribution.dist.name, parameters(distribution):
        case "norm", {"loc": loc, "scale": scale}:
            return call("Normal", loc, scale)
        case "uniform", {"loc": loc, "scale": scale}:
            return call("Uniform", loc, loc + scale)
        case "halfnorm", {"loc": 0, "scale": scale}:
            return call("HalfNormal", scale)
        case "beta", {"a": a, "b": b, "loc": 0, "scale": 1}:
            return call("Beta", a, b)
        case "gamma", {"a": shape, "loc": 0, "scale": scale}:
            return f"Gamma(shape={short(shape)}, rate={short(1 / scale)})"
        case "t", {"df": df, "loc": loc, "scale": scale}:
            return call("StudentT", df, loc, scale)
    given = [(name, value) for name, value in parameters(distribution).items() if (name, value) != ("loc", 0)]
    return f"{distribution.dist.name}({', '.join(f'{name}={value:g}' for name, value in given)})"


def checked(distribution: object, name: str) -> Distribution:
    """One SciPy frozen distribution with valid parameters."""
    if not is_distribution(distribution):
        raise ValueError(
            f"{name} must be a SciPy distribution with its parameters filled in, "
            f"such as stats.norm(0, 1) or stats.beta(2, 2), not {distribution!r}"
        )
    frozen: Distribution = distribution
    values = parameters(frozen)
    if any(np.ndim(value) for value in values.values()):
        raise ValueError(f"{name} has arrays for parameters; pass one distribution at a time")
    with np.errstate(invalid="ignore"):
        if np.isnan(frozen.support()[0]) or not np.isfinite([values["loc"], values.get("scale", 1)]).all():
            raise ValueError(f"{name} has impossible parameters: {frozen.dist.name} with {values}")
    return frozen


class Printable(type(stats.norm())):  # type: ignore[misc]
    """A frozen distribution like any other, except that it prints its parameters and not its address."""

    def __repr__(self) -> str:
        return describe(self)
