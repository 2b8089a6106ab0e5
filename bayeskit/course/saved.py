"""What a saved notebook holds: pictures in place of live widgets, and a record of each verdict."""

import re
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
VERDICT = "application/vnd.bayeskit.verdict+json"  # {"exercise": id, "status": status}


def keep_pictures(notebook: dict[str, Any]) -> None:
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
    if model["type"] == "notebook" and model.get("content"):
        keep_pictures(model["content"])
