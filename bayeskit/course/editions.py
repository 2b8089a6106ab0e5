"""The two editions made from a shipped chapter: the learner's blank one and the instructor's solved one."""

import copy
import re
from typing import Any

from bayeskit.course.exercises import Exercise, catalogue
from bayeskit.course.saved import Notebook


def blank(notebook: Notebook) -> Notebook:
    """A copy with no outputs, so that nothing is given away before its cell is run."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"], cell["execution_count"] = [], None
    return notebook


def solved(notebook: Notebook) -> Notebook:
    """A blank copy with each exercise's worked solution in its answer cell."""
    notebook = blank(notebook)
    for cell in notebook["cells"]:
        if exercise := exercise_in(cell):
            cell["source"] = exercise.solved_cell
    return notebook


def exercise_in(cell: dict[str, Any]) -> Exercise | None:
    """The exercise that a cell answers, if any."""
    found = re.search(r'^bk\.check\("([^"]+)"', "".join(cell["source"]), re.MULTILINE)
    return catalogue()[found[1]] if found and cell["cell_type"] == "code" else None
