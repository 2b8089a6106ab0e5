"""From a path, a file object or an upload to a name and some bytes."""

import os
from pathlib import Path
from typing import Any

from bayeskit.text import listing, suggestion

MAX_BYTES = 500_000_000


def fetch(source: Any) -> tuple[str, bytes | str]:
    """The name and the content of a file. An open text file gives text."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if not path.is_file():
            beside = [file.name for file in path.parent.glob("*.*") if not file.name.startswith(".")]
            advice = f"; {suggestion(path.name, sorted(beside))}" if beside else ""
            raise FileNotFoundError(f"there is no file {path.name!r} in {path.parent.resolve()}{advice}")
        refuse_large(path.stat().st_size, path.name)
        return path.name, path.read_bytes()
    if hasattr(source, "read"):
        name, content = Path(str(getattr(source, "name", "the file"))).name, source.read(MAX_BYTES + 1)
    elif isinstance(getattr(source, "value", None), tuple):  # as an ipywidgets.FileUpload holds its files
        if not source.value:
            raise ValueError("nothing has been uploaded yet; press the button, choose a file, and run this again")
        if len(source.value) > 1:
            raise ValueError(f"upload one file at a time, not {listing(file['name'] for file in source.value)}")
        name, content = source.value[0]["name"], bytes(source.value[0]["content"])
    else:
        raise TypeError(f"pass a path, an open file or an upload button, not a {type(source).__name__}")
    refuse_large(len(content), name)
    return name, content


def refuse_large(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{what} is larger than the limit of {MAX_BYTES / 1e6:,.0f} MB; "
            "export fewer columns, or totals by day in place of single rows"
        )
