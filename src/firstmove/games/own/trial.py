"""Trying out a user's rules in some random games, which find most mistakes and size the game."""

import random
from collections import Counter
from itertools import chain, islice
from typing import Any, NamedTuple

from firstmove.basics.checkpoints import watcher
from firstmove.games.own.checks import Twins
from firstmove.games.own.game import defines
from firstmove.games.own.referee import LONGEST_LOOP, MAX_PLIES, Referee, brief
from firstmove.games.own.sizing import plainly_many_positions
from firstmove.games.own.views import check_views

TRIAL_PLIES = 60_000  # the trial stops at this many plies, or at this many games
TRIAL_GAMES = 3_000
FEW_GAMES = 200  # or at this many, if they suggest fewer positions than this
SURELY_SMALL = 20_000
# A game with so many moves in a position is slow to try. It stops after so many plies, if those
# plainly show that it is too large for a graph.
MANY_MOVES = 6
FEWER_PLIES = 20_000
CHECKED_PLIES = 3_000  # the first plies, which get every check
CHECKS_EACH = 10  # of one move from one position, which a small game makes again and again
CHECKED_TWINS = 20_000  # the first positions, which are compared with any that they equal

Path = list[Any]  # the positions of one game, each once, in the order in which it met them


class Trial(NamedTuple):
    """What some random games show."""

    plies: int  # of a typical game
    branching: int  # the moves in a typical position
    positions: int  # an estimate, on the low side
    merged: int  # the same, up to symmetry


def try_out(referee: Referee) -> Trial:
    """Play some seeded random games, and raise a `CodeError` for any mistake that they show."""
    _check_start(referee)
    chooser = random.Random(0)
    games: list[Path] = []
    checked: Counter[tuple[Any, Any]] = Counter()  # by position and move
    plies = moves = 0
    report = watcher().report

    def progress() -> str:
        return f"Trying out the rules: {plies:,} of up to {TRIAL_PLIES:,} random plies."

    while plies < TRIAL_PLIES and len(games) < TRIAL_GAMES:
        position = referee.start
        status = referee.status(position)
        path = [position]
        while status.scores is None and len(path) <= MAX_PLIES:
            (move,) = chooser.choices(status.moves, status.weights or None)
            if plies < CHECKED_PLIES and checked[position, move] < CHECKS_EACH:
                checked[position, move] += 1
                position = referee.check_step(position, status, move)
            else:
                position = referee.play(position, move)
            path.append(position)
            plies += 1
            report(progress)
            moves += len(status.moves)
            status = referee.status(position)
        with referee.asking("play"):
            distinct = list(dict.fromkeys(path))
        games.append(distinct)
        if status.scores is None and len(distinct) == len(path):
            _check_comes_round(referee, path, chooser)
        if len(games) == 1 and status.scores is not None and referee.status(position) != status:
            referee.fault("scores", "scores gave another answer when asked again.", position)
        if len(games) == FEW_GAMES and _estimated_positions(games) < SURELY_SMALL:
            break
        has_just_passed = plies - len(path) + 1 < FEWER_PLIES <= plies
        if has_just_passed and moves > MANY_MOVES * plies and _is_plainly_large(referee, games):
            break
    referee.show(referee.start)
    _check_twins(referee, games)
    if referee.has_views:
        check_views(referee)
    merged = _up_to_symmetry(referee, games) if defines(referee.game, "canonical") else games
    return Trial(
        plies=max(plies // len(games), 1),
        branching=max(moves // plies, 1),
        positions=_estimated_positions(games),
        merged=_estimated_positions(merged),
    )


def _is_plainly_large(referee: Referee, games: list[Path]) -> bool:
    """Whether no more games are needed to tell. Up to symmetry, a game may be smaller."""
    return not defines(referee.game, "canonical") and plainly_many_positions(games) > 0


def _check_comes_round(referee: Referee, path: Path, chooser: random.Random) -> None:
    """Play on a very long game in which no position has repeated. One must, before long."""
    met = set(path)
    position = path[-1]
    while len(met) <= LONGEST_LOOP:
        status = referee.status(position)
        if status.scores is not None:
            return  # the walk will tell if another game could have come round
        (move,) = chooser.choices(status.moves, status.weights or None)
        position = referee.play(position, move)
        if position in met:
            return
        met.add(position)
    referee.never_ends()


def _check_start(referee: Referee) -> None:
    with referee.asking("start"):
        if referee.game.start() != referee.game.start():
            advice = "For a shuffle, use firstmove.CHANCE; give objects __eq__ and __hash__."
            referee.fault("start", f"start gave another answer when asked again. {advice}")


def _check_twins(referee: Referee, games: list[Path]) -> None:
    """Check that the positions which Python calls equal also play alike."""
    twins = Twins(referee)
    met: dict[Any, Any] = {}
    for position in islice(chain.from_iterable(games), CHECKED_TWINS):
        earlier = met.setdefault(position, position)
        if earlier is not position:
            twins.check(earlier, position)


def _up_to_symmetry(referee: Referee, games: list[Path]) -> list[Path]:
    """The games with each position's key in its place, once the merges have been checked."""
    keys = {position: referee.key(position) for game in games for position in game}
    first_with_key: dict[Any, Any] = {}
    for position, key in keys.items():
        other = first_with_key.setdefault(key, position)
        if other is position:
            continue
        others, own = referee.status(other), referee.status(position)
        if others.scores != own.scores or others.seat != own.seat:
            message = f"it merges {brief(other)} with a position of another turn or other scores."
            referee.fault("canonical", message, position)
    return [list(dict.fromkeys(map(keys.get, game))) for game in games]


def _estimated_positions(games: list[Path]) -> int:
    """How many positions there are: the fewer games that meet at some ply, the more."""
    visits = Counter(position for game in games for position in game)
    reached: Counter[int] = Counter()  # by ply: the games that lasted so long
    shared: Counter[int] = Counter()  # by ply: the times that another game had the same position
    for game in games:
        for ply, position in enumerate(game):
            reached[ply] += 1
            shared[ply] += visits[position] - 1
    meetings = total = 0
    for ply in range(len(reached)):
        pairs = reached[ply] * (len(games) - 1)
        # A long game's plies each meet seldom by luck, so the latest ones' meetings count too.
        meetings = shared[ply] + meetings // 2
        total += pairs // (meetings + 2)
    return max(total, plainly_many_positions(games))
