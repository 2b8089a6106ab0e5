"""The package's imports run one way, and the heavy ones wait until they are needed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import bayeskit

LAYERS = ["tables", "inference", "decisions", "plots", "widgets", "course"]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_below_it(layer):
    for path in (Path(bayeskit.__file__).parent / layer).rglob("*.py"):
        imported = set(re.findall(r"^\s*from bayeskit\.(\w+)", path.read_text(encoding="utf-8"), re.MULTILINE))
        assert not imported & set(LAYERS[LAYERS.index(layer) + 1 :]), path


@pytest.mark.slow
def test_only_the_widget_that_samples_loads_pymc_or_arviz():
    program = """
import sys, bayeskit as bk
for module in (bk, bk.plots, bk.widgets):
    for name in set(module.__all__) - {"live_priors"}:
        getattr(module, name)
bk.exercises()
print([name for name in sys.modules if name.split(".")[0] in ("pymc", "arviz", "pytensor", "nutpie")])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
