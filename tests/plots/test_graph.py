"""Plate diagrams need no system Graphviz, and make no noise."""

import os
import subprocess
import sys

import matplotlib.pyplot as plt
import pytest

import bayeskit as bk

pytestmark = pytest.mark.slow

DRAW = """
import os, pymc as pm, bayeskit as bk
with pm.Model(coords={"<shop> $": [1, 2]}) as model:
    pm.Normal('sales "net" ÷ 2', pm.Normal("mean", dims="<shop> $"), observed=[1.0, 2.0])
os.environ["PATH"] = ""
pixels = bk.plots.plate(model).images[0].get_array()
assert pixels.min() == 0 and pixels.max() == 255 and "FONTCONFIG_FILE" not in os.environ
os.write(2, b"restored")
"""


def test_it_draws_quietly_in_a_fresh_process():
    environment = {name: value for name, value in os.environ.items() if name != "FONTCONFIG_FILE"}
    run = subprocess.run([sys.executable, "-c", DRAW], capture_output=True, text=True, env=environment)
    assert (run.returncode, run.stderr) == (0, "restored")


def test_it_draws_on_the_axes_given():
    ax = plt.subplots()[1]
    assert bk.plots.plate(bk.Regression("sales ~ spend", bk.load("sales")).to_pymc(), ax=ax) is ax
    assert len(ax.images) == 1
    plt.close(ax.figure)


def test_what_is_not_a_model_is_refused():
    import pymc as pm

    with pytest.raises(ValueError, match="to_pymc"):
        bk.plots.plate(bk.Regression("sales ~ spend", bk.load("sales")))
    with pytest.raises(ValueError, match="no variables"):
        bk.plots.plate(pm.Model())
