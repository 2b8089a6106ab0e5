"""What a saved notebook holds: pictures in place of live widgets, and a record of each verdict."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

type Notebook = dict[str, Any]  # plain JSON: importing nbformat would add seconds to every command

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
VERDICT = "application/vnd.bayeskit.verdict+json"  # {"exercise": id, "status": status}
MAX_BYTES = 100_000_000


class Unreadable(ValueError):
    """A file is not a notebook that can be read. The message says why."""


def read_notebook(path: Path) -> Notebook:
    """A notebook as plain JSON, with the structure that this package reads. None of its code runs."""
    if not os.path.isfile(path) or path.stat().st_size > MAX_BYTES:
        raise Unreadable(f"is not a readable file of at most {MAX_BYTES // 10**6} MB")
    try:
        notebook = json.loads(path.read_bytes())
        # Touch each part that callers use, so that damage shows here and not there.
        dict(notebook["metadata"].items()), fingerprint(notebook), list(verdicts(notebook))
    except OSError as error:
        raise Unreadable(f"cannot be opened ({error.strerror})") from None
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        raise Unreadable("is damaged, and cannot be read as a notebook") from None
    return notebook


def verdicts(notebook: Notebook) -> Iterator[tuple[str, str]]:
    """The exercise id and status of each `bk.check` whose output was saved."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if verdict := output.get("data", {}).get(VERDICT):
                yield str(verdict["exercise"]), str(verdict["status"])


def fingerprint(notebook: Notebook) -> str:
    """A short hash of a notebook's text and code. Running it, or adding an empty cell, does not change it."""
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps([source for source in sources if source]).encode()).hexdigest()[:16]


def keep_pictures(notebook: Notebook) -> None:
    """Drop the links to live widgets, which die with their kernel and reopen as "model not found"."""
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [output for output in cell["outputs"] if not _is_progress_bar(output)]
            for output in cell["outputs"]:
                output.get("data", {}).pop(WIDGET_VIEW, None)


def _is_progress_bar(output: dict[str, Any]) -> bool:
    """PyMC draws its bar in an Output widget, and follows it with an empty block."""
    data = output.get("data", {})
    text, markup = ("".join(data.get(kind, "")) for kind in ("text/plain", "text/html"))
    return (WIDGET_VIEW in data and text == "Output()") or bool(re.fullmatch(r"<pre[^>]*>\s*</pre>\s*", markup))


def pre_save_hook(model: dict[str, Any], **_context: Any) -> None:
    """Jupyter's server calls this before it writes a file."""
    if model.get("type") == "notebook" and model.get("content"):
        metadata = model["content"]["metadata"]
        if "bayeskit" in metadata or "widgets" not in metadata:  # a notebook of your own keeps its widget state
            keep_pictures(model["content"])
