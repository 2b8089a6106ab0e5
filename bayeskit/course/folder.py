"""The learner's folder of notebooks. Nothing here ever replaces a file."""

import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from bayeskit.course.saved import Notebook, Unreadable, fingerprint, read_notebook
from bayeskit.shipped import NOTEBOOKS

type Edition = Callable[[Notebook], Notebook]


def chapters() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))


def fill(folder: Path, edition: Edition) -> tuple[list[str], dict[str, str]]:
    """Copy the chapters that `folder` lacks. Return their names, and how each other chapter differs, if it does."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, differences = [], {}
    for chapter in chapters():
        notebook = _copy_of(chapter, edition)
        if _create(folder / chapter.name, notebook):
            copied.append(chapter.name)
        elif difference := _difference(folder / chapter.name, notebook):
            differences[chapter.name] = difference
    return copied, differences


def add_fresh_copy(folder: Path, number: str, edition: Edition) -> Path:
    """Put the installed edition of one chapter beside the learner's, under the first free name."""
    matches = [chapter for chapter in chapters() if number.zfill(2) in (chapter.name[:2], chapter.stem, chapter.name)]
    if not matches:
        raise ValueError(f"there is no chapter {number!r}; give a number from 00 to {chapters()[-1].name[:2]}")
    folder.mkdir(parents=True, exist_ok=True)
    notebook, copies = _copy_of(matches[0], edition), 1
    while not _create(target := folder / f"{matches[0].stem}_fresh_{copies}.ipynb", notebook):
        copies += 1
    return target


def _copy_of(chapter: Path, edition: Edition) -> Notebook:
    notebook = edition(read_notebook(chapter))
    notebook["metadata"]["bayeskit"] = {"edition": fingerprint(notebook)}
    return notebook


def _difference(path: Path, installed: Notebook) -> str:
    try:
        theirs = read_notebook(path)
    except Unreadable as problem:
        return str(problem)
    if fingerprint(theirs) == fingerprint(installed):
        return ""
    same_start = theirs["metadata"].get("bayeskit") == installed["metadata"]["bayeskit"]
    return "has your own changes" if same_start else "was copied from another edition"


def _create(path: Path, notebook: Notebook) -> bool:
    """Write a notebook whole or not at all, unless its name is taken."""
    if os.path.lexists(path):
        return False
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".bayeskit-") as scratch:
        draft = Path(scratch, "draft")
        with draft.open("w", encoding="utf-8") as file:
            file.write(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")
            file.flush()
            os.fsync(file.fileno())
        try:
            os.link(draft, path)  # unlike a rename, this fails if the name was taken in the meantime
        except OSError:
            if os.path.lexists(path):
                return False
            draft.rename(path)  # a drive with no hard links, such as a memory stick
    return True
