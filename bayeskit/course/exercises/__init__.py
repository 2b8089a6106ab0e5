"""Each chapter's exercises, in a module named after its notebook: `ch02_grid_approximation`.

An exercise's statement stands in the notebook. All else about it stands here, once.
"""

import importlib
import pkgutil
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from bayeskit.course.keys import Key

type Level = Literal["easy", "medium", "hard"]


@dataclass(frozen=True)
class Exercise:
    id: str  # learners' saved notebooks name it, so it never changes
    title: str
    level: Level
    chapter: str
    hints: Sequence[str]
    answer: str  # the variable that the answer cell passes to bk.check
    solution: str  # code that needs only np, pd, stats, bk and rng, and leaves its result in that variable
    explanation: str
    make_key: Callable[[], Key]

    @cached_property
    def key(self) -> Key:
        return self.make_key()

    @property
    def solved_cell(self) -> str:
        gap = "\n\n\n" if self.solution.splitlines()[-1].startswith("    ") else "\n"
        return f'{self.solution}{gap}bk.check("{self.id}", {self.answer})'


def exercise(
    id: str, title: str, level: Level, *, hints: Sequence[str], answer: str, solution: str, explanation: str
) -> Callable[[Callable[[], Key]], Exercise]:
    """Declare an exercise. The decorated function makes its key, and runs only when it is first needed."""

    def declare(make_key: Callable[[], Key]) -> Exercise:
        chapter = make_key.__module__.rpartition(".ch")[2]
        code, prose = textwrap.dedent(solution).strip(), " ".join(explanation.split())
        return Exercise(id, title, level, chapter, tuple(hints), answer, code, prose, make_key)

    return declare


@cache
def catalogue() -> dict[str, Exercise]:
    """Every exercise by id, in the order of the book."""
    found: dict[str, Exercise] = {}
    for info in sorted(pkgutil.iter_modules(__path__), key=lambda info: info.name):
        for item in vars(importlib.import_module(f"{__name__}.{info.name}")).values():
            if isinstance(item, Exercise) and found.setdefault(item.id, item) is not item:
                raise ValueError(f"{item.chapter} and {found[item.id].chapter} both use the id {item.id!r}")
    return found
