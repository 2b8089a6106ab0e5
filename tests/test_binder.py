"""Binder's exact pins stay in step with pyproject.toml."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PINS = (ROOT / "binder" / "requirements.txt").read_text(encoding="utf-8")


def test_every_dependency_has_an_exact_pin_within_its_bounds():
    pins = {}
    for pin in (Requirement(line) for line in PINS.splitlines() if not line.startswith("#")):
        (exact,) = pin.specifier
        assert exact.operator == "==" and not pin.url
        pins[canonicalize_name(pin.name)] = exact.version
    for wanted in map(Requirement, PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["binder"]):
        assert pins.get(canonicalize_name(wanted.name), "0") in wanted.specifier, f"{wanted}: {PINS.splitlines()[1]}"


def test_binder_runs_the_python_that_the_project_does():
    assert (ROOT / "binder" / "runtime.txt").read_text() == f"python-{(ROOT / '.python-version').read_text()}"
