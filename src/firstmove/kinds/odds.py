"""Turns a census of a game into tables of exact odds, for a count or to hold a match against."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from firstmove.basics.errors import OutOfBudgetError
from firstmove.basics.long_fractions import long_text
from firstmove.games.base import Rules
from firstmove.games.outcomes import outcome_of, outcomes
from firstmove.games.own.referee import MAX_PLIES
from firstmove.hidden.endings import EndChances, SeatMix, end_chances
from firstmove.hidden.tree import EndlessError, tree_of, tree_size
from firstmove.kinds.prospects import outcome_chances
from firstmove.kinds.repeating import prospects_between
from firstmove.players.base import Player, seated
from firstmove.players.habits import habits_of
from firstmove.players.random_play import Random
from firstmove.solvers.census import Census, EndingCount, take_census
from firstmove.solvers.chains.prospects import Prospects, prospects_of
from firstmove.solvers.line_free import QUICK_TERMS, census_by_lines, suits_lines
from firstmove.study.experiment import Tables, frame

if TYPE_CHECKING:
    from firstmove.games.sets import SetRules

MAX_POSITIONS = 5_000_000
MAX_REPEATING_POSITIONS = 20_000  # past this, fractions are slow to find, or out of reach
MOST_FOLLOWED_NODES = 2_000_000  # of a hidden game's tree, which takes some seconds in Python


def countable_sets(rules: Rules) -> "SetRules | None":
    """Gives the game as winning sets, if its games can be counted from those alone."""
    return rules.as_sets() if suits_lines(rules) else None


def exact_odds(rules: Rules, players: Sequence[Player], random_plies: int = 0) -> Tables:
    """Gives the `odds_tables` of a contest, or none if they are out of reach."""
    is_random = all(isinstance(player, Random) for player in players)
    sets = countable_sets(rules) if is_random and not rules.is_tiny else None
    if sets:
        with suppress(OutOfBudgetError):
            return odds_tables(census_by_lines(sets, QUICK_TERMS), rules.seats)
    if rules.is_too_large or not all(player.is_predictable for player in players):
        return {}
    if rules.has_views and not is_random:  # random play is the same with the cards face up
        try:
            return odds_tables(hidden_census(rules, players, random_plies), rules.seats)
        except OutOfBudgetError:
            return {}
    graph = rules.graph()
    if graph and graph.is_endless:
        return {}
    try:
        engine = rules.engine()
        habits = habits_of(players, rules, engine)
        if habits:
            habits = habits._replace(random_plies=random_plies)
        return odds_tables(take_census(engine, MAX_POSITIONS, habits), rules.seats)
    except OutOfBudgetError:
        return {}


def _hidden_ends(
    rules: Rules, players: Sequence[Player], random_plies: int, cap: int | None
) -> EndChances:
    """Follows a hidden game's tree. It raises `OutOfBudgetError` if that is out of reach."""
    size = tree_size(rules)
    if size.is_endless or size.nodes > MOST_FOLLOWED_NODES:
        raise OutOfBudgetError(f"Its tree has over {MOST_FOLLOWED_NODES:,} nodes.")
    try:
        tree = tree_of(rules)
    except EndlessError as error:
        raise OutOfBudgetError(str(error)) from error
    mixes = []
    for player in seated(players):
        strategy = player.mixed_strategy(rules)
        if strategy is None:
            raise OutOfBudgetError(f"How often {player} makes each move is not known.")
        mixes.append(SeatMix(strategy, player.error_fraction))
    return end_chances(tree, mixes, random_plies, cap)


def hidden_census(rules: Rules, players: Sequence[Player], random_plies: int = 0) -> Census:
    """Gives the endings of a game with a view, between players whose mixes are known."""
    ends = _hidden_ends(rules, players, random_plies, rules.ply_cap)
    names = outcomes(rules.seats)
    endings = []
    for end, chance in ends.chances.items():
        scores = end.scores or (0,) * rules.seats
        outcome = names[outcome_of(scores)] if end.scores else "draw"
        margin = scores[0] - sum(scores[1:2])  # a lone seat's margin is its score
        endings.append(
            EndingCount(end.opening, end.plies, outcome, ends.games[end], chance, margin)
        )
    return Census(None, None, None, endings=endings)


def hidden_prospects(rules: Rules, players: Sequence[Player], random_plies: int = 0) -> Prospects:
    """Gives the same game's chances of each row of scores, and its mean plies, with no cap."""
    by_scores: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
    plies = Fraction()
    for end, chance in _hidden_ends(rules, players, random_plies, cap=None).chances.items():
        assert end.scores
        by_scores[end.scores] += chance
        plies += end.plies * chance
    return Prospects(dict(by_scores), Fraction(), {"plies": plies}, within=None)


def whole_game_prospects(
    rules: Rules, players: Sequence[Player], random_plies: int
) -> Prospects | None:
    """Gives how a user's game goes with no cap, if it has a graph and predictable players."""
    graph = rules.graph()
    if not graph:
        return None
    if all(isinstance(player, Random) for player in players):
        return prospects_of(graph)
    if rules.has_views:
        if all(player.is_predictable for player in players):
            with suppress(OutOfBudgetError):
                return hidden_prospects(rules, players, random_plies)
        return None
    if random_plies or not all(player.is_predictable for player in players):
        return None
    engine = rules.uncut_engine()
    habits = habits_of(players, rules, engine)
    assert habits  # since not all are random
    return prospects_between(rules, engine, habits, MAX_POSITIONS)


def odds_where_play_repeats(rules: Rules, players: Sequence[Player], random_plies: int) -> Tables:
    """Gives exact `outcomes` and `margins` for a small game of a user's whose positions repeat.

    They are those of the game with no cap, in which endless play is a draw. So there are none if
    the user has set `draw_after`.
    """
    graph = rules.graph() if rules.ply_cap == MAX_PLIES else None
    if not graph or not graph.is_endless or len(graph.movers) > MAX_REPEATING_POSITIONS:
        return {}
    try:
        prospects = whole_game_prospects(rules, players, random_plies)
    except OutOfBudgetError:
        return {}
    if not prospects or prospects.within is not None:
        return {}
    by_margin: dict[int, Fraction] = defaultdict(Fraction, {0: Fraction(prospects.endless)})
    for scores, chance in prospects.endings.items():
        by_margin[scores[0] - scores[1]] += Fraction(chance)
    margins = ((margin, long_text(chance)) for margin, chance in by_margin.items() if chance)
    by_outcome = outcome_chances(prospects, rules.seats)
    chances = ((outcome, long_text(chance)) for outcome, chance in by_outcome.items())
    return {
        "outcomes": frame(chances, outcome=str, chance=str),
        "margins": frame(margins, margin=int, chance=str),
    }


class _Totals:
    """A census's games and their chance, added up by some key."""

    def __init__(self, census: Census, key_of: Callable[[Any], Any]) -> None:
        self.games = Counter[Any]()
        self.chances: dict[Any, Fraction] = defaultdict(Fraction)
        for ending in census.endings:
            key = key_of(ending)
            self.games[key] += ending.games
            self.chances[key] += ending.chance

    def of(self, key: Any) -> tuple[int, Fraction]:
        return self.games[key], self.chances[key]


def odds_tables(census: Census, seats: int = 2) -> Tables:
    """Gives the tables `outcomes`, `lengths` and `openings`; and with scores, `margins`."""
    names = outcomes(seats)
    columns: dict[str, Any] = {"outcome": str, "games": int, "chance": str}
    tables = {}

    by_margin = _Totals(census, lambda ending: ending.margin)
    margins = sorted(margin for margin in by_margin.games if margin is not None)
    if margins:
        rows = ((margin, *by_margin.of(margin)) for margin in margins)
        tables["margins"] = frame(rows, margin=int, games=int, chance=str)

    by_outcome = _Totals(census, lambda ending: ending.outcome)
    tables["outcomes"] = frame(((name, *by_outcome.of(name)) for name in names), **columns)

    by_length = _Totals(census, lambda ending: (ending.plies, ending.outcome))
    lengths = sorted(by_length.games, key=lambda key: (key[0], names.index(key[1])))
    tables["lengths"] = frame(((*key, *by_length.of(key)) for key in lengths), plies=int, **columns)

    tables["openings"] = frame(_opening_rows(census, names), opening=int, **columns)
    return tables


def _opening_rows(census: Census, names: Sequence[str]) -> list[tuple[Any, ...]]:
    """Gives each outcome's games after each opening, and its chance given that opening."""
    by_opening = _Totals(census, lambda ending: ending.opening)
    by_both = _Totals(census, lambda ending: (ending.opening, ending.outcome))
    rows = []
    for move, chance_of_move in sorted(by_opening.chances.items()):
        for name in names:
            games, chance = by_both.of((move, name))
            given_move = chance / chance_of_move if chance_of_move else None
            rows.append((move + 1, name, games, given_move))
    return rows
