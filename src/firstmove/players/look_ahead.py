"""Searches so many plies by alpha-beta, taking the mean over chance's outcomes.

The search is written in Python, and again for an engine. Both give the same favourites.
"""

import math
from functools import partial
from operator import mul
from typing import Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from firstmove.basics.fields import Whole
from firstmove.games.base import Rules
from firstmove.games.interface import (
    Engine,
    copy,
    cost,
    ending,
    evaluate,
    has_scores,
    legal_moves,
    mark,
    mover,
    play,
    release,
    scores_of,
    weight,
)
from firstmove.games.outcomes import CHANCE_SEAT, FIRST, ONGOING, SECOND
from firstmove.games.own.game import defines
from firstmove.games.own.referee import Referee
from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.jit.floats import exact_sum, rounded
from firstmove.jit.operations import provides
from firstmove.players.base import PYTHON_COST, PythonPlayer
from firstmove.players.one_score import has_one_score
from firstmove.players.turns import Chooser, Playthrough, PythonChooser, Turn

WIN = 2**30  # outweighs any margin, and any guess at one
HASTE = 2**-10  # for each ply sooner that a game is won
TIE = 2**-14  # moves whose values are this near are equally good
PLACES = 9  # to which the mean scores and lengths of a solitaire are compared
SCALE = 10.0**PLACES


class LookAhead(PythonPlayer):
    """The best move within some plies. Where they end, it goes by the game's `evaluate`."""

    name: ClassVar[str] = "look-ahead"
    gains_from_translation: ClassVar[bool] = True
    uses_evaluate: ClassVar[bool] = True

    depth: Whole = Field(
        2, ge=1, le=50, description="The plies to weigh, its own and chance's too."
    )

    def chooser(self, rules: Rules, game: Engine) -> Chooser:
        if not _knows_all_that_it_needs(game, rules):
            return super().chooser(rules, game)
        line = _new_line(game, self.depth)
        if rules.is_solitaire:
            ahead = _new_forecasts(game, self.depth, hurries=has_one_score(rules))
            return partial(_choose_alone, game, line, ahead)
        return partial(_choose, game, line, np.zeros(game.moves))

    def python_chooser(self, rules: Rules) -> PythonChooser:
        if rules.is_solitaire:
            search = SolitaireSearch(rules.referee(), hurries=has_one_score(rules))
            return partial(search.best_moves, self.depth)
        return self._best_moves

    def _best_moves(self, playthrough: Playthrough) -> list[int]:
        referee = playthrough.referee
        best = -math.inf
        values = []  # to the mover
        for move in playthrough.status.moves:
            child = referee.play(playthrough.position, move)
            floor = best - 2 * TIE  # a move that ties with the best still needs its exact value
            if playthrough.status.seat == FIRST:
                value = _value(referee, child, self.depth - 1, floor, math.inf)
            else:
                value = -_value(referee, child, self.depth - 1, -math.inf, -floor)
            values.append(value)
            best = max(best, value)
        return [index for index, value in enumerate(values) if value >= best - TIE]

    def check_suits(self, rules: Rules) -> None:
        if rules.seats > 2:
            raise ValueError("look-ahead is for one or two players only. Try mcts.")

    def cost(self, rules: Rules) -> int:
        return int(PYTHON_COST * 6**self.depth)

    def __str__(self) -> str:
        return self._with_settings(f"{self.name} {self.depth}", "depth")


def _value(referee: Referee, position: Any, depth: int, low: float, high: float) -> float:
    """Gives a position's value to first. Outside `low` to `high`, it is only a bound."""
    status = referee.status(position)
    if status.scores:
        margin = status.scores[0] - status.scores[1]
        return margin + math.copysign(WIN + depth * HASTE, margin) if margin else 0
    if not depth:
        return referee.evaluate(position)
    children = (referee.play(position, move) for move in status.moves)
    if status.seat == CHANCE_SEAT:
        total = 0.0  # not by `sum`, whose last bit depends on the version of Python
        for share, child in zip(status.weights, children, strict=True):
            total += share * _value(referee, child, depth - 1, -math.inf, math.inf)
        return total / sum(status.weights)
    for child in children:
        value = _value(referee, child, depth - 1, low, high)
        if status.seat == FIRST:
            low = max(low, value)
        else:
            high = min(high, value)
        if low >= high:
            break
    return low if status.seat == FIRST else high


class Forecast(NamedTuple):
    """What a move in a solitaire leads to on average, as far as the search sees."""

    finishes: float  # the chance of that. It and `length` are 0 unless the search hurries
    score: float
    length: float  # summed over the lines that finish, each by its chance

    @property
    def merit(self) -> tuple[float, ...]:
        """What moves are compared by."""
        return tuple(round(part, PLACES) for part in (self.finishes, self.score, -self.length))


class SolitaireSearch(NamedTuple):
    """Looks ahead for the highest mean score.

    Where every ending scores the same, it hurries: it takes the best chance to finish within its
    plies, and then the least cost. A line that does not finish has no length, or else the cheapest
    way to stall would always look best.
    """

    referee: Referee
    hurries: bool

    def best_moves(self, depth: int, playthrough: Playthrough) -> list[int]:
        position = playthrough.position
        merits = [self._forecast(position, move, depth).merit for move in playthrough.status.moves]
        best = max(merits)
        return [index for index, merit in enumerate(merits) if merit == best]

    def _forecast(self, position: Any, move: Any, depth: int) -> Forecast:
        """Weighs a move and the plies after it, to so many plies in all."""
        referee = self.referee
        spent = referee.cost(position, move) if referee.has_costs else 1
        after = self._from(referee.play(position, move), depth - 1)
        return after._replace(length=after.length + spent * after.finishes)

    def _from(self, position: Any, depth: int) -> Forecast:
        status = self.referee.status(position)
        if status.scores:
            return Forecast(int(self.hurries), status.scores[0], 0)
        if not depth:
            return Forecast(0, self.referee.evaluate(position), 0)
        ahead = [self._forecast(position, move, depth) for move in status.moves]
        if status.seat != CHANCE_SEAT:
            return max(ahead, key=lambda forecast: forecast.merit)
        total = sum(status.weights)
        parts = zip(*ahead, strict=True)
        return Forecast(*(math.fsum(map(mul, status.weights, part)) / total for part in parts))


# The same two searches on an engine. A cached kernel cannot safely recurse, so they keep a stack.

_COUNTS = "moves", "tried", "weights", "mark"
_AMOUNTS = "low", "high", "total"  # these serve only the search for two seats
_FRAME = np.dtype(
    [*((name, np.int64) for name in _COUNTS), *((name, np.float64) for name in _AMOUNTS)]
)
FINISHES, SCORE, LENGTH = range(3)  # the parts of a `Forecast`

Parts = tuple[float, float, float]


class SearchLine(NamedTuple):
    """The line of play that a compiled search is in. Its arrays are by ply, from the root."""

    positions: Array
    moves: Array  # [ply]: the legal moves
    frames: Array  # how many of them there are, how many are tried, and what those have shown
    scores: Array  # [ending, seat]
    has_scores: bool  # if not, its endings are its outcomes
    depth: int


class Forecasts(NamedTuple):
    """What the moves along a line of a solitaire lead to."""

    parts: Array  # [ply, part, the move's index]. Those of chance's moves are times their weights
    hurries: int


def _knows_all_that_it_needs(game: Engine, rules: Rules) -> bool:
    """Says whether an engine values positions as the referee does. A graph has no `evaluate`."""
    if rules.is_in_python:
        return provides(game, evaluate) or not defines(rules.referee().game, "evaluate")
    # The referee of a compiled game counts a win as a point, and checks each guess.
    return not (has_scores(game) or provides(game, evaluate) or rules.is_solitaire)


def _new_line(game: Engine, depth: int) -> SearchLine:
    return SearchLine(
        positions=np.zeros((depth + 1, len(game.start)), np.uint64),
        moves=np.zeros((depth, game.moves), np.int64),
        frames=np.zeros(depth, _FRAME),
        scores=scores_of(game),
        has_scores=has_scores(game),
        depth=depth,
    )


def _new_forecasts(game: Engine, depth: int, *, hurries: bool) -> Forecasts:
    return Forecasts(np.zeros((depth, len(Forecast._fields), game.moves)), int(hurries))


@inline
def _enter(game: Engine, line: SearchLine, ply: int) -> None:
    """Begins on the moves of the position at this ply."""
    frame = line.frames[ply]
    frame["moves"] = legal_moves(game, line.positions[ply], line.moves[ply])
    frame["mark"] = mark(game)
    frame["tried"] = frame["weights"] = 0
    frame["total"] = 0
    frame["low"] = -math.inf
    frame["high"] = math.inf


@inline
def _try_next(game: Engine, line: SearchLine, ply: int) -> int:
    """Plays a position's next move into the ply after it, and gives the outcome."""
    frame = line.frames[ply]
    release(game, frame["mark"])
    copy(game, line.positions[ply], line.positions[ply + 1])
    frame["tried"] += 1
    return as_int(play(game, line.positions[ply + 1], _last_move(line, ply)))


@inline
def _last_move(line: SearchLine, ply: int) -> int:
    return as_int(line.moves[ply, line.frames[ply]["tried"] - 1])


@inline
def _weigh_last(game: Engine, line: SearchLine, ply: int) -> int:
    """Gives the weight of chance's last move at this ply, and counts it among the weights."""
    share = weight(game, line.positions[ply], _last_move(line, ply))
    line.frames[ply]["weights"] += share
    return share


@inline
def _final_value(game: Engine, line: SearchLine, ply: int, outcome: int) -> float:
    """Gives the value to first of a game that is over at this ply."""
    row = ending(game, line.positions[ply]) if line.has_scores else outcome
    margin = line.scores[row, FIRST] - line.scores[row, SECOND]
    if not margin:
        return 0.0
    return float(margin) + math.copysign(WIN + (line.depth - ply) * HASTE, margin)


@inline
def _note_value(game: Engine, line: SearchLine, ply: int, value: float) -> None:
    """Takes in the value of the last move that was tried at this ply."""
    frame = line.frames[ply]
    seat = mover(line.positions[ply])
    slack = 0.0 if ply else 2 * TIE  # a move that ties with the best still needs its exact value
    if seat == CHANCE_SEAT:
        frame["total"] += _weigh_last(game, line, ply) * value
    elif seat == FIRST:
        frame["low"] = max(frame["low"], value - slack)
    else:
        frame["high"] = min(frame["high"], value + slack)


@inline
def _value_found(line: SearchLine, ply: int) -> float:
    """Gives the value of the position at this ply, once its search is done."""
    frame = line.frames[ply]
    seat = mover(line.positions[ply])
    if seat == CHANCE_SEAT:
        return float(frame["total"] / frame["weights"])
    return float(frame["low"] if seat == FIRST else frame["high"])


@inline
def _value_moves(game: Engine, line: SearchLine, values: Array) -> None:
    """Finds the value of each of the root's moves to its mover, or a bound if it is a poor one."""
    sign = 1 if mover(line.positions[0]) == FIRST else -1
    ply = as_int(0)
    while ply or line.frames[0]["tried"] < line.frames[0]["moves"]:
        frame = line.frames[ply]
        if frame["tried"] == frame["moves"] or frame["low"] >= frame["high"]:
            value = _value_found(line, ply)
            ply -= 1
        else:
            outcome = _try_next(game, line, ply)
            if outcome != ONGOING:
                value = _final_value(game, line, ply + 1, outcome)
            elif ply + 1 == line.depth:
                value = evaluate(game, line.positions[ply + 1])
            else:
                ply += 1
                _enter(game, line, ply)
                if mover(line.positions[ply]) != CHANCE_SEAT:
                    line.frames[ply]["low"] = frame["low"]
                    line.frames[ply]["high"] = frame["high"]
                continue
        _note_value(game, line, ply, value)
        if not ply:
            values[line.frames[0]["tried"] - 1] = sign * value


@kernel
def _choose(game: Engine, line: SearchLine, values: Array, turn: Turn) -> None:
    """Lists each row's best moves, in a game for two."""
    root = line.frames[0]
    for row in turn.rows:
        copy(game, turn.positions[row], line.positions[0])
        _enter(game, line, as_int(0))
        _value_moves(game, line, values)
        release(game, root["mark"])
        best = -math.inf
        for index in range(root["moves"]):
            best = max(best, values[index])
        count = 0
        for index in range(root["moves"]):
            if values[index] >= best - TIE:
                turn.favourites[row, count] = line.moves[0, index]
                count += 1
        turn.counts[row] = count


@inline
def _merit(parts: Array, index: int) -> Parts:
    """Gives what `Forecast.merit` does, for one of a ply's moves."""
    return (
        rounded(parts[FINISHES, index], SCALE),
        rounded(parts[SCORE, index], SCALE),
        rounded(-parts[LENGTH, index], SCALE),
    )


@inline
def _first_best(parts: Array, moves: int) -> int:
    """Gives the index of the first move with the highest merit."""
    best = 0
    for index in range(1, moves):
        if _merit(parts, index) > _merit(parts, best):
            best = index
    return best


@inline
def _note_forecast(game: Engine, line: SearchLine, ply: int, parts: Array, after: Parts) -> None:
    """Takes in the forecast of the position that this ply's last move has led to."""
    finishes, score, length = after
    spent = cost(game, line.positions[ply], _last_move(line, ply))
    share = _weigh_last(game, line, ply) if mover(line.positions[ply]) == CHANCE_SEAT else 1
    index = line.frames[ply]["tried"] - 1
    parts[FINISHES, index] = share * finishes
    parts[SCORE, index] = share * score
    parts[LENGTH, index] = share * (length + spent * finishes)


@inline
def _forecast_found(line: SearchLine, ply: int, parts: Array) -> Parts:
    """Gives the forecast of the position at this ply, once all its moves are tried."""
    frame = line.frames[ply]
    chosen = 0
    if mover(line.positions[ply]) == CHANCE_SEAT:
        for part in range(len(parts)):
            parts[part, chosen] = exact_sum(parts[part], frame["moves"]) / frame["weights"]
    else:
        chosen = _first_best(parts, frame["moves"])
    return parts[FINISHES, chosen], parts[SCORE, chosen], parts[LENGTH, chosen]


@inline
def _forecast_moves(game: Engine, line: SearchLine, ahead: Forecasts) -> None:
    """Finds the forecast of each of the root's moves."""
    ply = as_int(0)
    while ply or line.frames[0]["tried"] < line.frames[0]["moves"]:
        if line.frames[ply]["tried"] == line.frames[ply]["moves"]:
            after = _forecast_found(line, ply, ahead.parts[ply])
            ply -= 1
        elif _try_next(game, line, ply) != ONGOING:
            score = line.scores[ending(game, line.positions[ply + 1]), FIRST]
            after = float(ahead.hurries), float(score), 0.0
        elif ply + 1 == line.depth:
            after = 0.0, evaluate(game, line.positions[ply + 1]), 0.0
        else:
            ply += 1
            _enter(game, line, ply)
            continue
        _note_forecast(game, line, ply, ahead.parts[ply], after)


@kernel
def _choose_alone(game: Engine, line: SearchLine, ahead: Forecasts, turn: Turn) -> None:
    """Lists each row's best moves, in a solitaire."""
    root = line.frames[0]
    parts = ahead.parts[0]
    for row in turn.rows:
        copy(game, turn.positions[row], line.positions[0])
        _enter(game, line, as_int(0))
        _forecast_moves(game, line, ahead)
        release(game, root["mark"])
        best = _merit(parts, _first_best(parts, root["moves"]))
        count = 0
        for index in range(root["moves"]):
            if _merit(parts, index) == best:
                turn.favourites[row, count] = line.moves[0, index]
                count += 1
        turn.counts[row] = count
