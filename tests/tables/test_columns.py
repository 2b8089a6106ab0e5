"""A column that cannot be used is refused with advice that fits."""

import pandas as pd
import pytest

from bayeskit.tables import columns


@pytest.mark.parametrize("dtype", ["str", "string", object])
@pytest.mark.parametrize("word", ["inf", "-Infinity", "error"])
def test_a_stray_word_among_numbers_is_named(word, dtype):
    with pytest.raises(ValueError, match=f"should hold numbers, but has '{word}' in 1 of 4 rows"):
        columns.refuse_stray_words(pd.Series(["1.5", "2", word, "4"], name="dose", dtype=dtype))


def test_numbers_stored_as_text_are_told_from_labels():
    with pytest.raises(ValueError, match="numbers stored as text"):
        columns.refuse_stray_words(pd.Series(["1.5", "2", "4"], name="dose"))
    columns.refuse_stray_words(pd.Series(["inf", "sup", "3"], name="site"))


def test_gaps_are_to_be_dropped_only_if_they_are_unknown():
    with pytest.raises(ValueError, match=r"means 0 or no, fill .* means unknown, drop"):
        columns.column(pd.DataFrame({"spent": [5, None]}), "spent")
