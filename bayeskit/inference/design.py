"""From a formula and a table to checked arrays. The formula language is formulaic's."""

import ast
import math
import re
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula
from formulaic.errors import DataMismatchWarning, FormulaicError
from pandas.api import types

from bayeskit import checks
from bayeskit.checks import Floats
from bayeskit.tables import columns
from bayeskit.text import listing

MAX_COLUMNS = 1_000
MAX_CELLS = 250_000_000  # rows × columns: 2 GB


class Design:
    """A formula applied to a table: the response `y`, the matrix `x`, and how to make more of both."""

    def __init__(self, formula: str, table: pd.DataFrame) -> None:
        left, right = _parse(formula, table)
        self.predictors = _variables(right)
        (self.response_column, *_) = self._outcomes = _variables(left)
        self.data = _checked(table, self.predictors, self._outcomes)
        self.levels: dict[str, list[Any]] = {}  # of each column that is read as categories
        for name in self.predictors:
            if _as_levels(name, right, self.data):
                if self.data[name].dtype == float:
                    self.data[name] = table[name].array  # as given, so that June is named 6 and not 6.0
                self.levels[name] = list(self.data[name].unique())
        _refuse_huge(right, self.data)
        response, matrix = _evaluate(left, self.data), _evaluate(right, self.data)
        if response.shape[1] != 1 or not matrix.shape[1]:
            raise ValueError(f"{formula!r} must have one numeric response left of the ~, and a term right of it")
        self._left, self._right = response.model_spec, matrix.model_spec
        self.y, self.x = np.asarray(response, dtype=float)[:, 0], np.asarray(matrix, dtype=float)
        self.response: str = self._left.column_names[0]
        self.names: list[str] = list(self._right.column_names)
        self.has_intercept = "1" in map(str, right)
        if "sigma" in self.names or "Intercept" in self.predictors:
            raise ValueError("'sigma' and 'Intercept' are the model's own names; rename the column that uses one")

    def matrix(self, rows: pd.DataFrame) -> Floats:
        """The matrix for new rows, coded as the training rows were."""
        if not isinstance(rows, pd.DataFrame) or not len(rows):
            raise ValueError("new rows must be a DataFrame with at least one row")
        checks.within_limit(len(rows) * len(self.names), MAX_CELLS, "design cells", "pass fewer rows at a time")
        data: dict[str, Any] = {}
        for name in self.predictors:
            if name in self.levels:
                data[name] = _known(columns.column(rows, name), self.levels[name]).astype(self.data[name].dtype).array
            else:
                data[name] = columns.numbers(rows, name)
        return self._recode(self._right, pd.DataFrame(data, index=rows.index), self.x)

    def responses(self, rows: pd.DataFrame) -> Floats:
        """The response for new rows, on the formula's scale."""
        return self._recode(self._left, _checked(rows, [], self._outcomes), self.y[:, None])[:, 0]

    def terms_using(self, column: str) -> list[str]:
        """The names of the coefficients that depend on a column."""
        terms = [term for term in self._right.terms if column in _variables([term])]
        return [self.names[place] for term in terms for place in self._right.term_indices[term]]

    def _recode(self, spec: Any, rows: pd.DataFrame, fitted: Floats) -> Floats:
        """Apply the formula to new rows. Two fitted rows go along, to prove that the coding has not changed."""
        anchors = [0, -1]
        together = pd.concat([rows, self.data[rows.columns].iloc[anchors]])
        matrix = np.asarray(_evaluate(spec, together), dtype=float)
        changed = ~np.isclose(matrix[-2:], fitted[anchors], rtol=1e-9, atol=1e-12).all(axis=0)
        if changed.any():
            raise ValueError(
                f"the term {spec.column_names[changed.argmax()]!r} depends on the other rows of its table, so it has "
                "no fixed value in a new row; write center(x) or scale(x), which remember the data, or use a number"
            )
        return matrix[:-2]


def is_log_of(term: str, column: str) -> bool:
    """Whether a term is the natural log of a column and nothing more."""
    return re.fullmatch(rf"(np\.)?log\(`?{re.escape(column)}`?\)", term) is not None


def _parse(formula: str, table: pd.DataFrame) -> tuple[Any, Any]:
    if not isinstance(formula, str) or not isinstance(table, pd.DataFrame):
        raise TypeError('pass a formula and then a DataFrame, as in bk.Regression("sales ~ spend", table)')
    unquoted = re.sub("`[^`]*`", "", formula)
    for name in table.columns:
        if isinstance(name, str) and not name.isidentifier() and re.search(r"[^\W\d]", name) and name in unquoted:
            raise ValueError(f"put the column name {name!r} between backticks in the formula: `{name}`")
    try:
        parsed = Formula(formula)
    except (FormulaicError, SyntaxError) as error:
        raise ValueError(f"cannot read the formula {formula!r}: {str(error).splitlines()[0].split('. ')[0]}") from None
    if not hasattr(parsed, "lhs") or isinstance(parsed.rhs, tuple) or not _variables(parsed.lhs):
        raise ValueError(f"the formula {formula!r} must have the form 'response ~ term + term'")
    return parsed.lhs, parsed.rhs


def _variables(terms: Iterable[Any]) -> list[str]:
    """The columns that some terms read."""
    names: set[str] = set()
    for factor in (factor for term in terms for factor in term.factors):
        if factor.eval_method.value == "lookup":
            names.add(factor.expr)
        elif factor.eval_method.value == "python":
            names |= _names_in(factor.expr)
    return sorted(names)


def _names_in(expression: str) -> set[str]:
    quoted = set(re.findall("`([^`]*)`", expression))
    tree = ast.parse(re.sub("`[^`]*`", "np", expression).strip())
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    plain = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and id(node) not in called}
    return quoted | (plain - {"np", "contr", "int", "float", "str"})


def _checked(table: pd.DataFrame, predictors: list[str], outcomes: list[str]) -> pd.DataFrame:
    data: dict[str, Any] = {name: columns.numbers(table, name) for name in outcomes}
    for name in predictors:
        values = columns.column(table, name)
        if types.is_numeric_dtype(values):
            data[name] = columns.numbers(table, name)
        elif values.dtype.kind in "mM":
            raise ValueError(
                f"column {name!r} holds dates or times; make a column of numbers from it, such as "
                f"(table[{name!r}] - table[{name!r}].min()).dt.days, or of categories, such as its month"
            )
        else:
            columns.refuse_stray_words(values)
            data[name] = columns.labels(table, name).astype("category").cat.remove_unused_categories().array
    return pd.DataFrame(data, index=table.index)


def _as_levels(name: str, terms: Iterable[Any], data: pd.DataFrame) -> bool:
    """Whether a column is read as categories, because it holds labels or is wrapped in `C()`."""
    wrapped = re.compile(rf"\bC\(`?{re.escape(name)}`?[,)]")
    return data[name].dtype == "category" or any(wrapped.search(str(term)) for term in terms)


def _refuse_huge(terms: Any, data: pd.DataFrame) -> None:
    def width(term: Any) -> int:
        return math.prod(data[name].nunique() for name in _variables([term]) if _as_levels(name, [term], data))

    widths = {str(term): width(term) for term in terms}
    advice = f"the widest term is {max(widths, key=widths.__getitem__, default='')!r}"
    checks.within_limit(sum(widths.values()), MAX_COLUMNS, "design columns", f"{advice}, so group its categories")
    checks.within_limit(sum(widths.values()) * len(data), MAX_CELLS, "design cells", "use fewer rows or terms")


def _evaluate(terms: Any, data: pd.DataFrame) -> Any:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("error", DataMismatchWarning)  # or an unseen category would pass for the first
        try:
            options = {} if hasattr(terms, "column_names") else {"na_action": "ignore", "output": "numpy"}
            matrix = terms.get_model_matrix(data, context={}, **options)
        except DataMismatchWarning as unseen:
            raise ValueError(f"a category is new to the model: {unseen}") from None
        except FormulaicError as error:
            raise ValueError(str(error)) from None
    finite = np.isfinite(np.asarray(matrix, dtype=float))
    if not finite.all():
        row, place = np.argwhere(~finite)[0]
        raise ValueError(
            f"{matrix.model_spec.column_names[place]} is missing or infinite in {np.sum(~finite[:, place]):,} rows "
            f"(first at index {data.index[row]}); a log, for one, needs values above 0"
        )
    return matrix


def _known(values: pd.Series, levels: list[Any]) -> pd.Series:
    if new := set(values.unique()) - set(levels):
        raise ValueError(f"the model has not seen {listing(new)} in column {values.name!r}; it knows {listing(levels)}")
    return values
