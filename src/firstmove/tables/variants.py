"""Every game that any result bears on, side by side."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import polars as pl

from firstmove.games.base import Rules
from firstmove.games.boards import GameRules
from firstmove.games.outcomes import SEATS
from firstmove.games.set_rules import SetRules
from firstmove.kinds.count import Count
from firstmove.kinds.isomorphism import Isomorphism
from firstmove.kinds.match import Match
from firstmove.kinds.prove import Prove
from firstmove.kinds.solve import Solve
from firstmove.solvers.values import OPEN, Value
from firstmove.solvers.verdicts import WIN
from firstmove.store.results import Result
from firstmove.tables.arms import Run, runs
from firstmove.tables.figures import Exact, Share, stacked
from firstmove.tables.matches import Odds, distinct_names, game_name, largest_of_each, odds_in
from firstmove.tables.solutions import Answer, CertifiedAnswer, listing


@dataclass
class Variant:
    rules: Rules
    answer: Answer | None = None
    random_play: Run[Count] | Run[Match] | None = None

    @property
    def is_plain_board(self) -> bool:
        """An m,n,k game, other than those that have names of their own."""
        rules = self.rules
        if not isinstance(rules, GameRules) or len(rules.board) != 2 or rules.board == (3, 3):
            return False
        return rules == GameRules(board=rules.board, in_a_row=rules.in_a_row, goal=rules.goal)

    def odds(self) -> Odds:
        return odds_in(self.random_play.table("outcomes")) if self.random_play else {}

    def opening_odds(self) -> dict[str, Exact | Share]:
        """Under random play: how often the side that opens wins, after each opening."""
        if not self.random_play:
            return {}
        names, seat = self.rules.move_names(), SEATS[self.rules.seat_to_move]
        groups = self.random_play.table("openings").partition_by("opening")
        found = {names[rows["opening"][0] - 1]: odds_in(rows) for rows in groups}
        return {move: odds[seat] for move, odds in found.items() if odds}


def variants(results: Sequence[Result]) -> list[Variant]:
    """Solved games come first, from the result with most families of games."""

    def families(result: Result) -> int:
        return len({type(run.parameters.game) for run in runs([result], Solve)})

    found: dict[Rules, Variant] = {}
    known = list(map(Answer.of, runs(sorted(results, key=families, reverse=True), Solve)))
    for proof in runs(results, Prove):
        wins = proof.table("proof").filter(verdict=WIN)["at_most"]
        known += [CertifiedAnswer(proof.parameters.game, proof.parameters.side, n) for n in wins]
    for answer in known:
        variant = found.setdefault(answer.rules, Variant(answer.rules))
        if not variant.answer or _knowledge(answer) > _knowledge(variant.answer):
            variant.answer = answer
    played = [run for run in runs(results, Match) if run.parameters.is_random]
    sources: list[Run[Any]] = [*largest_of_each(played), *runs(results, Count)]
    for source in sources:
        rules = source.parameters.game
        found.setdefault(rules, Variant(rules)).random_play = source
    return list(found.values())


def by_name(found: Sequence[Variant]) -> dict[str, Variant]:
    return dict(zip(distinct_names([variant.rules for variant in found]), found, strict=True))


def _knowledge(answer: Answer) -> tuple[bool, bool, int]:
    return answer.value.outcome != OPEN, answer.value.plies is not None, len(answer.openings)


def variants_table(found: Sequence[Variant]) -> pl.DataFrame:
    """As text. Columns that no game fills are left out."""
    rows = []
    for variant in found:
        answer, odds = variant.answer, variant.odds()
        unsolved = (
            "not run" if variant.rules.seats == 2 else "not defined\nwith three or more players"
        )
        later = [figure for seat, figure in odds.items() if seat in SEATS[2:]]
        rows.append(
            {
                "Game": game_name(variant.rules),
                "Best play": str(Value(answer.value.outcome)) if answer else None,
                "Plies": answer and answer.value.plies and str(answer.value.plies),
                "How known": answer.how_known.replace(": ", "\n") if answer else unsolved,
                "At random, first wins": _text(odds.get("first")),
                "Second wins": _text(odds.get("second")),
                "Later seats win": _text(_together(later)),
                "Draw": _text(odds.get("draw")),
            }
        )
    table = pl.DataFrame(rows, dict.fromkeys(rows[0], pl.String))
    return table.select(column for column in table if column.is_not_null().any())


def _text(figure: Exact | Share | None) -> str | None:
    return stacked(figure) if figure else None


def _together(figures: Sequence[Any]) -> Exact | Share | None:
    if figures and isinstance(figures[0], Share):
        return Share(sum(share.hits for share in figures), figures[0].trials)
    return Exact(sum((exact.value for exact in figures), Fraction())) if figures else None


def values_sentence(found: Iterable[Variant]) -> str:
    games: dict[str, list[str]] = {"first": [], "second": [], "draw": [], OPEN: []}
    for variant in found:
        if variant.answer:
            games[variant.answer.value.outcome].append(str(variant.rules))
    first, second, draw, unsettled = map(len, games.values())
    if not (total := first + second + draw + unsettled):
        return "No experiment of kind solve has been run, so best play is not known."
    if total == 1:
        answer = next(variant.answer for variant in found if variant.answer)
        return f"{answer.rules}: {answer.verdict}."
    which = f" ({'; '.join(games['second'])})" if 0 < second <= 4 else ""
    return (
        f"Of {total} games with best play, first wins {first} and second wins {second}{which}. "
        f"Draws: {draw}. Still open: {unsettled}."
    )


def solved_races(results: Sequence[Result]) -> dict[Rules, Value]:
    """The games that strategy stealing speaks of: both sides race for a set, on an empty board."""
    found: dict[Rules, Value] = {}
    for run in runs(results, Solve):
        rules = run.parameters.game
        if isinstance(rules, SetRules) and rules.is_race and rules.starts_empty:
            value = Answer.of(run).value
            if value.outcome != OPEN:
                found[rules] = value
    return found


def stealing_sentence(races: Mapping[Rules, Value]) -> str:
    lost = [str(rules) for rules, value in races.items() if value.outcome == "second"]
    verdict = f"wins {listing(lost)}, which can't be" if lost else "wins none, as it must be"
    return (
        f"Where both sides race to make a set, first could steal any winning strategy of second's. "
        f"Of the {len(races)} such games solved here, second {verdict}."
    )


def disguise_sentence(run: Run[Isomorphism]) -> str:
    (same, ways), pair = run.table("verdict").row(0), run.parameters
    if same == OPEN:
        return f"Whether {pair.game} is {pair.other} in disguise is open."
    if same == "no":
        return f"{pair.game} is not {pair.other} in disguise."
    count = f"in exactly {ways:,} {'way' if ways == 1 else 'ways'}" if ways else "in many ways"
    return f"{pair.game} is {pair.other} in disguise, {count}."


def disguise_board(run: Run[Isomorphism]) -> list[str]:
    """The game's cells, as the first mapping lays them on the other's."""
    cells = dict(run.table("mappings").filter(way=1)["other_cell", "cell"].rows())
    return [cells.get(name, "") for name in run.parameters.other.cell_names() if cells]


def answers(results: Sequence[Result]) -> list[str]:
    """For the overview."""
    found = [variant for variant in variants(results) if variant.answer]
    sentences = [values_sentence(found)] if found else []
    if len(races := solved_races(results)) > 1:
        sentences.append(stealing_sentence(races))
    if disguises := runs(results, Isomorphism)[:6]:
        sentences.append(" ".join(map(disguise_sentence, disguises)))
    return sentences
