"""The two editions made from a shipped chapter: the learner's blank one and the instructor's solved one."""

import copy
import re

from nbformat import NotebookNode

from bayeskit.course.exercises import Exercise, catalogue


def blank(notebook: NotebookNode) -> NotebookNode:
    """A copy with no outputs, so that nothing is given away before its cell is run."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def solved(notebook: NotebookNode) -> NotebookNode:
    """A blank copy with each exercise's worked solution in its answer cell."""
    notebook = blank(notebook)
    for cell in notebook.cells:
        if exercise := exercise_in(cell):
            cell.source = exercise.solved_cell
    return notebook


def exercise_in(cell: NotebookNode) -> Exercise | None:
    """The exercise that a cell answers, if any."""
    found = re.search(r'^bk\.check\("([^"]+)"', cell.source, re.MULTILINE) if cell.cell_type == "code" else None
    return catalogue()[found[1]] if found else None
