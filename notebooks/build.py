"""Rebuild the executed notebooks from their sources: `uv run python notebooks/build.py [02 10 ...]`."""

import sys
import time
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient

from bayeskit.course.saved import keep_pictures

FOLDER = Path(__file__).parent


def build(source: Path) -> None:
    notebook = jupytext.read(source, fmt="py:percent")
    client = NotebookClient(notebook, kernel_name="python3", timeout=900, record_timing=False, coalesce_streams=True)
    client.extra_arguments = ["--log-level=ERROR"]
    client.execute(cwd=FOLDER)
    keep_pictures(notebook)
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "bayeskit": {"generated_from": f"notebooks/source/{source.name}"},
    }
    for place, cell in enumerate(notebook.cells):
        cell.id = f"cell-{place}"  # random ids would change every line of a diff
        cell.metadata = {"tags": cell.metadata.tags} if "tags" in cell.metadata else {}
    nbformat.write(nbformat.from_dict(notebook), FOLDER / f"{source.stem}.ipynb")


if __name__ == "__main__":
    sources = [path for start in sys.argv[1:] or [""] for path in sorted(FOLDER.glob(f"source/{start}*.py"))]
    if not sources:
        raise SystemExit(f"no chapter's name starts with {' or '.join(sys.argv[1:])}")
    for path in sources:
        started = time.perf_counter()
        build(path)
        print(f"{path.stem}: {time.perf_counter() - started:.0f} s")
