"""Every game that a result solves, proves or plays at random, side by side."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from firstmove.basics.text import counted
from firstmove.findings.answer import BEST_PLAY, Answer, listing, value_cell
from firstmove.findings.answers import answer_of
from firstmove.findings.count import odds_in
from firstmove.findings.match import opening_odds
from firstmove.findings.openings import limit_notes, openings
from firstmove.findings.skill_and_seats import distinct_names, game_name, largest_of_each
from firstmove.findings.verdicts import known_about, proved, stored_about
from firstmove.games.base import Rules
from firstmove.games.outcomes import SEATS
from firstmove.kinds.count import Count
from firstmove.kinds.match import Match
from firstmove.kinds.prove import Prove
from firstmove.kinds.solve import Solve
from firstmove.known.answer import Known, Source
from firstmove.known.proved import is_stealable
from firstmove.known.source import is_solvable
from firstmove.present.charts import OPEN_COLOUR, OUTCOME_COLOURS, stacked_counts
from firstmove.present.figures import Exact, Share
from firstmove.present.findings import Finding, Findings, Link
from firstmove.present.tables import Cell, sheet_of
from firstmove.solvers.values import OPEN, Value
from firstmove.study.results import Result, Run, remembered, runs

VARIANTS = "Who wins each variant?"
OTHER_GAMES = "Who wins each game in Python?"
PUZZLES = "What is each game for one worth?"
MOST_LOOKS = 16  # at games that no result solves, since each can take seconds
MOST_NAMED_GAMES = 4  # in a sentence
WORKED_OUT_NOW = "worked out just now"

_COLOURS = {side: OUTCOME_COLOURS[side] for side in ("first", "draw", "second")}
_COLOURS[OPEN] = OPEN_COLOUR


def page_answer(known: Known | None) -> Answer | None:
    """The answer to show. A quick look that found nothing is not worth a mention."""
    if not known or (known.value.is_open and not known.result):
        return None
    return answer_of(known)


def was_worked_out_now(answer: Answer) -> bool:
    """Whether a page found this answer itself, since nothing that is stored has it."""
    return answer.known.source in (Source.COUNTED, Source.SEARCHED, Source.EQUILIBRIUM)


@dataclass
class Variant:
    """One game, and what the results say of it."""

    rules: Rules
    results: Sequence[Result]
    random_play: Run[Count] | Run[Match] | None = None
    gets_a_look: bool = True  # whether to try for a value that no result has

    @cached_property
    def answer(self) -> Answer | None:
        find = known_about if self.may_look else stored_about
        return page_answer(find(self.rules, self.results))

    @property
    def may_look(self) -> bool:
        """A user's code is never run for a table of many games, nor is a game listed in Python."""
        return self.gets_a_look and not self.rules.is_in_python and self.rules.seats == 2

    @property
    def is_plain_board(self) -> bool:
        """Whether it is an m,n,k game, other than those on 3×3, which have names of their own."""
        board = self.rules.as_plain_board()
        return board is not None and (board.rows, board.columns) != (3, 3)

    def odds(self) -> dict[str, Exact | Share]:
        """Each outcome's share under random play."""
        if not self.random_play or self.rules.is_solitaire:
            return {}
        return odds_in(self.random_play.table("outcomes"))

    def openings(self, reply_to: str | None = None) -> Finding:
        odds = opening_odds(self.random_play) if self.random_play and self.odds() else {}
        return openings(self.rules, self.answer, odds, reply_to)


@remembered
def solved_variants(results: Sequence[Result]) -> list[Variant]:
    """The games that `solve` was run on, and then those that `prove` has settled.

    The result with most families of games comes first.
    """

    def families(result: Result) -> int:
        return len({type(run.parameters.game) for run in runs([result], Solve)})

    solves = runs(sorted(results, key=families, reverse=True), Solve)
    proofs = [run for run in runs(results, Prove) if not proved(run).value.is_open]
    games = [run.parameters.game for run in solves] + [run.parameters.game for run in proofs]
    return [Variant(rules, results) for rules in dict.fromkeys(games)]


@remembered
def variants(results: Sequence[Result]) -> list[Variant]:
    """Those games, and then any that were only counted, or played at random."""
    played = [run for run in runs(results, Match) if run.parameters.is_random]
    sources: list[Run[Any]] = [*largest_of_each(played), *runs(results, Count)]
    random_play = {run.parameters.game: run for run in sources}  # a count outdoes a match
    solved = [variant.rules for variant in solved_variants(results)]
    others = [rules for rules in random_play if rules not in solved]
    passed_over = [rules for rules in others if rules.seats == 2 and is_solvable(rules)][
        MOST_LOOKS:
    ]
    return [
        Variant(rules, results, random_play.get(rules), gets_a_look=rules not in passed_over)
        for rules in [*solved, *others]
    ]


def by_name(found: Sequence[Variant]) -> dict[str, Variant]:
    return dict(zip(distinct_names([variant.rules for variant in found]), found, strict=True))


def _answers(found: Iterable[Variant]) -> list[Answer]:
    return [variant.answer for variant in found if variant.answer]


def _outcomes(found: Iterable[Variant]) -> list[str]:
    """With best play, in those games for two that have an answer and no chance."""
    return [answer.value.outcome for answer in _answers(found) if _has_a_winner(answer)]


def _has_a_winner(answer: Answer) -> bool:
    """Whether best play comes down to a win or a draw, and not to a chance, a share or a score."""
    return answer.rules.seats == 2 and not answer.chances() and not answer.rules.has_views


def _row(variant: Variant) -> dict[str, Any]:
    answer = variant.answer
    odds = variant.odds()
    return {
        "Game": game_name(variant.rules),
        "Best play": _winner_cell(answer) if answer else None,
        "Plies": answer.value.plies if answer else None,
        "How known": _how_known_cell(variant),
        "At random, first wins": odds.get("first"),
        "Second wins": odds.get("second"),
        "Later seats win": _together([odds[seat] for seat in SEATS[2:] if seat in odds]),
        "Draw": odds.get("draw"),
    }


def _winner_cell(answer: Answer) -> Cell:
    """The verdict without its length, which has a column of its own."""
    return value_cell(Value(answer.value.outcome)) if _has_a_winner(answer) else answer.cell


def _how_known_cell(variant: Variant) -> Cell:
    answer = variant.answer
    if answer and was_worked_out_now(answer):
        return Cell(answer.basis, [answer.method, WORKED_OUT_NOW])
    if answer:
        return Cell(answer.basis, [answer.method])
    if not variant.may_look and is_solvable(variant.rules):
        return Cell("not run", ["its own page may work it out"])
    return Cell("not run")


def _together(figures: Sequence[Any]) -> Exact | Share | None:
    """The sum of some outcomes' shares, which are all exact or all of one sample."""
    if not figures:
        return None
    if isinstance(figures[0], Share):
        return Share(sum(share.hits for share in figures), figures[0].trials)
    return Exact(sum((exact.value for exact in figures), Fraction()))


def values_sentence(found: Sequence[Variant]) -> str:
    """How many games each side wins; or of very few games, each one's verdict."""
    answers = _answers(found)
    if not answers:
        return "No experiment of kind solve has been run, so best play is not known."
    outcomes = _outcomes(found)
    if len(outcomes) <= 1:
        few = answers[:MOST_NAMED_GAMES]
        return " ".join(f"{answer.rules}: {answer.verdict}." for answer in few)
    seconds = [
        str(answer.rules)
        for answer in answers
        if answer.value.outcome == "second" and _has_a_winner(answer)
    ]
    which = f" ({'; '.join(seconds)})" if 0 < len(seconds) <= MOST_NAMED_GAMES else ""
    return (
        f"Of {counted(len(outcomes), 'games')} with best play, first wins "
        f"{outcomes.count('first')} and second wins {len(seconds)}{which}. "
        f"Draws: {outcomes.count('draw')}. Still open: {outcomes.count(OPEN)}."
    )


def solved_races(results: Sequence[Result]) -> dict[Rules, Value]:
    """The values that `solve` found for games that strategy stealing speaks of.

    A draw from `prove` is left out, since it takes that argument for granted.
    """
    found: dict[Rules, Value] = {}
    for run in runs(results, Solve):
        value = Value(*run.table("solution")["value", "plies"].row(0))
        if is_stealable(run.parameters.game) and not value.is_open:
            found[run.parameters.game] = value
    return found


def stealing_sentence(races: Mapping[Rules, Value]) -> str:
    lost = [str(rules) for rules, value in races.items() if value.outcome == "second"]
    verdict = f"wins {listing(lost)}, which can't be" if lost else "wins none, as it must be"
    return (
        f"Where both sides race to make a set, first could steal any winning strategy of second's. "
        f"Of the {len(races)} such games solved here, second {verdict}."
    )


def best_play(found: Sequence[Variant], question: str = VARIANTS) -> Finding:
    """A table of games, with a bar that shows how many each side wins."""
    outcomes = pl.Series("part", _outcomes(found), pl.String)
    tally = outcomes.value_counts(sort=True).with_columns(group=pl.lit("With best play"))
    note = (
        "Under each percentage is its exact fraction, or an estimate's 95% interval. "
        "Open means that our search ran out of budget, whatever others may have proved."
    )
    return Finding(
        question,
        [values_sentence(found)],
        [stacked_counts(tally, _COLOURS, "Games")] if len(outcomes) > 1 else [],
        sheet_of(map(_row, found)),
        [note, *limit_notes(variant.rules for variant in found)],
    )


def puzzles(found: Sequence[Variant]) -> Finding:
    """A table of games for one, which have a score and a length, and no winner."""
    answers = _answers(found)
    said = [f"{answer.rules}: {answer.verdict}." for answer in answers[:MOST_NAMED_GAMES]]
    rows = (
        {
            "Game": game_name(variant.rules),
            **(variant.answer.key_figures() if variant.answer else {}),
            "How known": _how_known_cell(variant),
        }
        for variant in found
    )
    return Finding(PUZZLES, said, sheet=sheet_of(rows))


def _solitaires(found: Iterable[Variant]) -> list[Variant]:
    return [variant for variant in found if variant.rules.is_solitaire and variant.answer]


def _with_sides(found: Iterable[Variant]) -> list[Variant]:
    return [variant for variant in found if not variant.rules.is_solitaire]


class VariantsCompared(NamedTuple):
    """What the page of variants shows."""

    by_name: dict[str, Variant]
    tables: list[Finding]  # the variants, and then any plain boards
    races: dict[Rules, Value]


@remembered
def compared(results: Sequence[Result]) -> VariantsCompared:
    found = variants(results)
    on_cells = [variant for variant in found if variant.rules.has_board]
    boards = [variant for variant in on_cells if variant.is_plain_board]
    others = [variant for variant in on_cells if not variant.is_plain_board]
    tables = []
    if on_cells:
        tables.append(best_play(others or boards))
    if others and boards:
        tables.append(best_play(boards, "What about larger boards?"))
    return VariantsCompared(by_name(found), tables, solved_races(results))


class VariantFindings(Findings[Any]):
    """Tells best play across all games, for the overview and the report."""

    rank = 30

    def summary(self, results: Sequence[Result]) -> str:
        solved = [outcome for outcome in _outcomes(solved_variants(results)) if outcome != OPEN]
        if not solved:
            return ""
        games = "game" if len(solved) == 1 else "games"
        return (
            f"Of {len(solved)} solved {games}, first wins {solved.count('first')} and second "
            f"{solved.count('second')}."
        )

    def headlines(self, results: Sequence[Result]) -> list[Finding]:
        found = _with_sides(solved_variants(results))
        said = [values_sentence(found)] if found else []
        races = solved_races(results)
        if len(races) > 1:
            said.append(stealing_sentence(races))
        link = Link("explore", "Click through these games")
        solitaires = _solitaires(solved_variants(results))
        worth = [Finding(PUZZLES, puzzles(solitaires).answers)] if solitaires else []
        return [Finding(BEST_PLAY, said, link=link), *worth]

    def comparisons(self, results: Sequence[Result]) -> list[Finding]:
        groups: dict[str, list[Variant]] = {VARIANTS: [], OTHER_GAMES: []}
        for variant in _with_sides(variants(results)):
            groups[VARIANTS if variant.rules.has_board else OTHER_GAMES].append(variant)
        tables = [best_play(found, question) for question, found in groups.items() if found]
        solitaires = _solitaires(variants(results))
        return [*tables, puzzles(solitaires)] if solitaires else tables
