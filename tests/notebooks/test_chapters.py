"""Every chapter matches its source, meets the book's standard, and runs with its solutions filled in."""

import ast
import re

import jupytext
import nbformat
import pytest
from nbclient import NotebookClient

from bayeskit.course.editions import exercise_in, solved
from bayeskit.course.exercises import catalogue
from bayeskit.course.saved import VERDICT, WIDGET_VIEW
from bayeskit.shipped import NOTEBOOKS

CHAPTERS = sorted(path.stem for path in NOTEBOOKS.glob("source/*.py"))
pytestmark = pytest.mark.parametrize("chapter", CHAPTERS)


def read(chapter):
    return nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", as_version=4)


def cells(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def outputs(notebook):
    return [output for cell in cells(notebook, "code") for output in cell.outputs]


def verdicts(notebook):
    return [output.data[VERDICT] for output in outputs(notebook) if VERDICT in output.get("data", {})]


def exercises_of(chapter):
    return [exercise for exercise in catalogue().values() if exercise.chapter == chapter]


def test_notebook_matches_its_source(chapter):
    def content(notebook):
        return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in notebook.cells]

    source = jupytext.read(NOTEBOOKS / "source" / f"{chapter}.py", fmt="py:percent")
    assert content(read(chapter)) == content(source), f"run: uv run python notebooks/build.py {chapter[:2]}"
    assert read(chapter).metadata.bayeskit.generated_from == f"notebooks/source/{chapter}.py"


def test_saved_outputs_are_complete_and_quiet(chapter):
    notebook = read(chapter)
    code = cells(notebook, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in notebook.metadata
    for output in outputs(notebook):
        data = output.get("data", {})
        assert output.output_type != "error" and output.get("name") != "stderr", output
        assert WIDGET_VIEW not in data
        assert "image/png" in data or not re.match(r"\[?(<|Text\()|np\.float", data.get("text/plain", "")), data
    for cell in code:
        if re.search(r"bk\.widgets\.(?!upload)", cell.source):
            assert any("image/png" in output.get("data", {}) for output in cell.outputs)


def test_chapter_meets_the_standard(chapter):
    notebook, exercises = read(chapter), exercises_of(chapter)
    words = sum(len(cell.source.split()) for cell in cells(notebook, "markdown"))
    figures = sum("image/png" in output.get("data", {}) for output in outputs(notebook))
    least = (200, 1, 1) if chapter.startswith("00") else (1500, 6, 8)
    assert words >= least[0] and figures >= least[1] and len(exercises) >= least[2]
    assert sum(bool(exercise.key.mistakes) for exercise in exercises) >= len(exercises) / 2


def test_exercises_are_numbered_in_order_and_left_blank(chapter):
    notebook, exercises = read(chapter), exercises_of(chapter)
    assert verdicts(notebook) == [{"exercise": item.id, "status": "not attempted"} for item in exercises]
    prose = "\n".join(cell.source for cell in cells(notebook, "markdown"))
    assert [heading.lower() for heading in re.findall(r"^### Exercise (.*)", prose, re.MULTILINE)] == [
        f"{int(chapter[:2])}.{place} ({item.level}): {item.title}".lower() for place, item in enumerate(exercises, 1)
    ]


def test_money_is_not_typeset_as_mathematics_and_links_lead_somewhere(chapter):
    for cell in cells(read(chapter), "markdown"):
        # Markdown eats one backslash, and MathJax needs the other.
        assert not re.search(r"(?<!\\)\\\$", cell.source), cell.source
        for name in re.findall(r"\]\((\w+\.ipynb)\)", cell.source):
            assert (NOTEBOOKS / name).exists()


def test_every_mcmc_fit_is_checked_at_once(chapter):
    code = [cell.source for cell in cells(read(chapter), "code")]
    for cell, following in zip(code, [*code[1:], ""], strict=True):
        if re.search(r"(pm|nutpie)\.sample\(", cell):
            assert "bk.convergence(" in cell + following, cell


def test_no_later_cell_reads_what_an_answer_may_have_changed(chapter):
    touched = set()
    for cell in cells(solved(read(chapter)), "code"):
        tree = ast.parse(cell.source)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        if exercise_in(cell):
            top = [
                node
                for statement in tree.body
                if not isinstance(statement, ast.FunctionDef)
                for node in ast.walk(statement)
            ]
            touched |= {node.id for node in top if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
            touched |= {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
        else:
            touched -= {node.id for node in names if isinstance(node.ctx, ast.Store)}
            touched -= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
            assert not touched & {node.id for node in names}, cell.source


@pytest.mark.slow
def test_chapter_runs_with_its_solutions(chapter, tmp_path):
    notebook = solved(read(chapter))
    NotebookClient(notebook, kernel_name="python3", timeout=900).execute(cwd=tmp_path)
    assert verdicts(notebook) == [{"exercise": item.id, "status": "correct"} for item in exercises_of(chapter)]
    assert not [output for output in outputs(notebook) if output.get("name") == "stderr"]
