"""An arm finds its own rows among those of a sweep."""

from types import SimpleNamespace

import polars as pl
import pytest

from firstmove.present.claim_rows import _is_of_arm
from firstmove.study.results import Run


@pytest.mark.parametrize(("label", "row"), [(0, 1), ("0.25", 2), (None, 3)])
def test_a_whole_number_is_found_among_labels_that_are_text(label, row):
    table = pl.DataFrame({"bot.bluffs": ["0", "0.25", None], "row": [1, 2, 3]})
    run = SimpleNamespace(stored=SimpleNamespace(swept={"bot.bluffs": label}))
    assert Run.own_rows(run, table).rows() == [(row,)]
    assert table.filter(_is_of_arm(run))["row"].to_list() == [row]
