"""What a game with a `view` is worth, in words, as a table, and as JSON."""

import math
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from typing import Any

from firstmove.basics.long_fractions import long_text
from firstmove.basics.text import counted
from firstmove.findings.answer import WHAT_IT_IS_WORTH, Answer
from firstmove.known.answer import Known
from firstmove.known.bounds import EVEN_SHARE, HiddenValue, ValueBounds
from firstmove.present.figures import (
    Exact,
    bound_text,
    chance_figure,
    mean_figure,
    percentage,
    rounds_to_an_end,
)
from firstmove.present.tables import Cell, Sheet, sheet, side_cell
from firstmove.solvers.values import OPEN, Number

WHO_IS_FAVOURED = "Whom does best play favour, and by how much?"
TWO_AIMS = (
    "The margin is first's score less second's. In the share, a win counts 1 and a draw a half, "
    "whatever the scores."
)
TWO_STRATEGIES = (
    "The two figures come from different strategies, so a side may not be able to get both at once."
)
ONE_STRATEGY = "Here one strategy for each side gives both figures."
ONLY_THEIR_VIEWS = (
    "Each side knows only its own views and moves, and may choose at random. The figures are means "
    "over many games."
)
ONLY_ITS_VIEWS = "The player knows only its own views and moves."
TOO_CLOSE = "A figure whose bounds lie on both sides of even is taken to favour neither side."
RAISING_THE_LIMIT = "--max-nodes, or max_nodes in a config, raises it"

LONGEST_DENOMINATOR = 10_000  # in a sentence. The table has longer fractions
_METHODS = {
    "linear program": "a linear program",
    "regret": "regret minimisation",
    "best response": "working back from the endings",
}
_HEADINGS = {"margin": "First's margin", "share": "First's share", "score": "Mean score"}


def margin_clause(hidden: HiddenValue) -> str:
    """Who gains and how much, as in "first loses 1/18 a game (a margin of -1/9)"."""
    margin = hidden.margin
    assert margin
    side = margin.side_favoured(0)
    if not side:
        return "neither leads on average" if margin.is_exact else "first's lead is about 0"
    lead = Fraction(margin.value)
    if not hidden.sums_to_zero:
        return f"{side} leads by {_amount(abs(lead), margin)} on average"
    verb = "gains" if side == "first" else "loses"
    each = _amount(abs(lead) / 2, margin)
    return f"first {verb} {each} a game (a margin of {_amount(lead, margin)})"


def share_clause(hidden: HiddenValue) -> str:
    """What first gets of the wins, as in "first's share is 1/2"."""
    share = hidden.share
    assert share
    value = Fraction(share.value)
    if not share.is_exact and not share.side_favoured(EVEN_SHARE):
        return "first's share is about 50%"
    if _is_short(value, share):
        return f"first's share is {value}"
    about = "" if rounds_to_an_end(value, 4) else "about "  # or it is "over 99.99%"
    return f"first's share is {about}{percentage(value)}"


def _is_short(number: Fraction, bounds: ValueBounds) -> bool:
    return bounds.is_exact and number.denominator <= LONGEST_DENOMINATOR


def _amount(number: Fraction, bounds: ValueBounds) -> str:
    """A short exact fraction as it is, and any other number as a decimal of a few places."""
    if _is_short(number, bounds):
        return str(number)
    places = 4
    if number:
        places = max(places, 1 - math.floor(math.log10(abs(number))))  # two digits of a tiny one
    if not bounds.is_exact:
        places = min(places, bounds.places)
    return f"about {float(number):.{places}f}"


def _figure(name: str, bounds: ValueBounds) -> Exact:
    worded = chance_figure if name == "share" else mean_figure
    return worded(bounds.value, bounds.within)


def _rounded_up(bound: float) -> str:
    return bound_text(float(Context(prec=1, rounding=ROUND_CEILING).create_decimal(repr(bound))))


def _roughly(count: int) -> str:
    """An estimate, to two digits. It may be far too large for a float."""
    rounded = Context(prec=2).create_decimal(count)
    return f"{int(rounded):,}" if count < 10**12 else f"{rounded:.1e}".replace("+", "")


class HiddenAnswer(Answer):
    """Tells a game with a view, for one seat or two. It has no best line, and values no opening."""

    def __init__(self, known: Known) -> None:
        super().__init__(known)
        assert known.hidden
        self.hidden = known.hidden
        self.question = WHAT_IT_IS_WORTH if known.rules.is_solitaire else WHO_IS_FAVOURED

    @property
    def _solved_verdict(self) -> str:
        hidden = self.hidden
        assert hidden.margin
        if not hidden.share:
            score = _amount(Fraction(hidden.margin.value), hidden.margin)
            return f"the mean score is {score} with best play"
        margin, share = margin_clause(hidden), share_clause(hidden)
        if hidden.is_one_strategy:
            figures = f"{share}, and {margin}"
        elif hidden.share.side_favoured(EVEN_SHARE):  # what decides the verdict comes first
            figures = f"playing for the share, {share}; playing for the margin, {margin}"
        else:
            figures = f"playing for the margin, {margin}; playing for the share, {share}"
        return f"best play favours {self._who_is_favoured}: {figures}"

    @property
    def _who_is_favoured(self) -> str:
        if self.value.is_a_win:
            return self.value.outcome
        if self.hidden.is_exact:
            return "neither side"
        return f"neither side by more than {_rounded_up(2 * self.hidden.within)}"

    @property
    def _solved_cell(self) -> Cell:
        figures = self.hidden.figures
        if "score" in figures:
            return Cell(f"mean score: {_figure('score', figures['score'])}")
        side = self.value.outcome
        even = "even" if self.hidden.is_exact else "about even"
        cell = side_cell(side, f"{side} is favoured" if self.value.is_a_win else even)
        return cell._replace(notes=[margin_clause(self.hidden), share_clause(self.hidden)])

    def key_figures(self) -> dict[str, Cell]:
        figures = self.hidden.figures.items()
        cells = {_HEADINGS[name]: Cell(_figure(name, bounds)) for name, bounds in figures}
        if self.rules.is_solitaire:
            return cells or {_HEADINGS["score"]: Cell(OPEN)}
        return {"With best play": self.cell._replace(notes=[]), **cells}

    def terms(self) -> dict[str, Number | None]:
        return {name: bounds.value for name, bounds in self.hidden.figures.items()}

    @property
    def method(self) -> str:
        if self.value.is_open:
            return self._what_was_tried
        figures = self.hidden.figures.values()
        methods = " and ".join(dict.fromkeys(_METHODS[bounds.method] for bounds in figures))
        nodes = counted(self.known.nodes, "nodes")
        size = f"{nodes} and {counted(self.hidden.situations, 'situations')}"
        said = f"{methods} on a tree of {size}"
        if not self.rules.is_solitaire:
            said += ", checked by both best responses"
        if self.hidden.is_exact:
            return said
        return f"bounds within {_rounded_up(self.hidden.within)}, from {said}"

    @property
    def _what_was_tried(self) -> str:
        limit = f"the limit of {counted(self.hidden.node_limit or 0, 'nodes')}"
        estimate = self.hidden.estimated_nodes
        size = f", estimated at {_roughly(estimate)} nodes," if estimate else ""
        return f"its tree{size} is past {limit}; {RAISING_THE_LIMIT}"

    @property
    def line_sentence(self) -> str:
        return ""

    @property
    def assumptions(self) -> list[str]:
        if self.value.is_open:
            return []
        if self.rules.is_solitaire:
            return [ONLY_ITS_VIEWS]
        strategies = ONE_STRATEGY if self.hidden.is_one_strategy else TWO_STRATEGIES
        said = [f"{TWO_AIMS} {strategies}", ONLY_THEIR_VIEWS]
        return [*said, TOO_CLOSE] if self.hidden.is_too_close_to_call else said

    @property
    def figures_sheet(self) -> Sheet | None:
        figures = self.hidden.figures
        if "share" not in figures:
            return None
        headings = ["Both play for", "First gets", "Method"]
        if not self.hidden.is_exact:
            headings += ["First is sure of", "Second holds it to"]
        rows = []
        for name, bounds in figures.items():
            row = [f"the {name}", Cell(_figure(name, bounds)), _method_cell(bounds)]
            if not self.hidden.is_exact:
                row += [long_text(bounds.low), long_text(bounds.high)]
            rows.append(row)
        return sheet(rows, *headings)


def _method_cell(bounds: ValueBounds) -> Cell:
    notes = [counted(bounds.iterations, "iterations")] if bounds.method == "regret" else []
    return Cell(bounds.method, notes)


def hidden_json(known: Known) -> dict[str, Any]:
    """The fields that `solve --json` has for a game with a view. Figures are strings, or null."""
    hidden = known.hidden
    assert hidden
    names = ["score"] if known.rules.is_solitaire else ["share", "margin"]
    fields: dict[str, Any] = dict.fromkeys(names)
    fields |= {name: long_text(bounds.value) for name, bounds in hidden.figures.items()}
    if not hidden.figures:
        return fields | {"situations": None, "max_nodes": hidden.node_limit}
    if not hidden.is_exact:
        fields["within"] = hidden.within
    if hidden.share:
        fields["too_close_to_call"] = hidden.is_too_close_to_call
        fields["scores_sum_to_zero"] = hidden.sums_to_zero
        fields["one_strategy"] = hidden.is_one_strategy
    methods = dict.fromkeys(bounds.method for bounds in hidden.figures.values())
    return fields | {
        "method": " and ".join(methods),
        "situations": hidden.situations,
        "bounds": {name: _bounds_json(bounds) for name, bounds in hidden.figures.items()},
    }


def _bounds_json(bounds: ValueBounds) -> dict[str, Any]:
    return {
        "low": long_text(bounds.low),
        "high": long_text(bounds.high),
        "within": bounds.within,
        "method": bounds.method,
        "iterations": bounds.iterations,
    }
