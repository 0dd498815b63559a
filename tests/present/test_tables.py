from fractions import Fraction

import pytest

from firstmove.present.figures import Exact, Mean, Share
from firstmove.present.tables import Cell, sheet, to_csv


def test_a_table_downloads_with_its_notes_apart_and_no_formula():
    table = sheet([[Cell("=1+1", ["first", "second"]), "x"], ["-2", None]], "=heading", "b")
    assert to_csv(table.frame()).splitlines() == [
        "'=heading,'=heading (note),b",
        "'=1+1,first; second,x",
        "-2,,",
    ]


@pytest.mark.parametrize("figure", [Share(209, 262), Mean.of([(-1, 70), (2, 30)])])
def test_an_estimate_downloads_unrounded_with_its_interval(figure):
    row = sheet([[figure]], "a").frame().row(0, named=True)
    assert (row["a (number)"], row["a (from)"], row["a (to)"]) == (figure.value, *figure.interval)


def test_a_tiny_chance_downloads_as_a_number_and_text_as_text():
    row = sheet([[Exact(Fraction(1, 30_000)), "007", 100_000]], *"abc").frame().row(0, named=True)
    assert (row["a (number)"], row["b"], row["c"]) == (1 / 30_000, "007", 100_000)


def test_text_stays_text_in_every_form():
    table = sheet([["<b>*x*|y", 1_000]], "<i>", "n")
    assert "&lt;b&gt;*x*|y" in table.html and "<i>" not in table.html
    assert table.markdown().splitlines()[2] == r"| \<b\>\*x\*\|y | 1,000 |"
    assert table.texts() == [["<i>", "n"], ["<b>*x*|y", "1,000"]]
