"""A user's own game on a page: played by its code, or followed from what a result keeps."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from firstmove.basics.errors import UserError
from firstmove.games.outcomes import SEATS
from firstmove.games.own.referee import outcome_of
from firstmove.games.own.rules import OwnRules
from firstmove.players.mcts import Mcts
from firstmove.players.turns import Sitting
from firstmove.study.config import load_study
from firstmove.study.results import Run

PLAYOUT_PLIES = 20_000  # for one move of the computer's: about a second


def named_by_study(folder: Path) -> list[OwnRules]:
    """Only the config beside the results may have its code run. A result could name any file."""
    with suppress(UserError, OSError):
        files = [folder / "config.yaml", *folder.glob("*.py")]
        return _named(files[0], max(it.stat().st_mtime_ns for it in files))
    return []


@lru_cache(maxsize=1)
def _named(config: Path, _modified: int) -> list[OwnRules]:
    arms = (arm for arms in load_study(config).experiments.values() for arm in arms)
    games = (getattr(arm.parameters, "game", None) for arm in arms)
    return list(dict.fromkeys(game for game in games if isinstance(game, OwnRules)))


@dataclass(frozen=True)
class OwnPosition:
    """As text, it is each move's place among the legal ones, from 1."""

    rules: OwnRules
    moves: tuple[int, ...] = ()

    @classmethod
    def read(cls, rules: OwnRules, text: str) -> Self:
        if not all(it.isdecimal() for it in text.split()):
            raise UserError(f"Moves: '{text}' is not a list of numbers.")
        return cls(rules, tuple(int(it) - 1 for it in text.split()))

    def __str__(self) -> str:
        return " ".join(str(move + 1) for move in self.moves)

    @cached_property
    def _played(self) -> tuple[Sitting, list[tuple[int | None, str]]]:
        """With who made each move, or None for chance, and its name."""
        sitting, made = Sitting(self.rules.referee(), 0, len(self.moves), self.rules.draw_after), []
        for number, move in enumerate(self.moves, 1):
            if not 0 <= move < len((look := sitting.look).moves):
                raise UserError(f"Moves: move {number} is not legal at that point.")
            name = sitting.referee.name(sitting.position, look.moves[move])
            made.append((None if look.weights else look.seat, name))
            sitting.make(move)
        return sitting, made

    def after(self, move: int) -> Self:
        return replace(self, moves=(*self.moves, move))

    def until_turn_of(self, seat: int | None) -> Self:
        """With chance's moves made, and the computer's. None is for a person in every seat."""
        position = self
        while not (look := (sitting := position._played[0]).look).scores and sitting.plies_left > 0:
            if look.weights:
                (move,) = random.choices(range(len(look.moves)), look.weights)
            elif seat in (None, look.seat):
                break
            else:
                player = Mcts(
                    simulations=max(10, min(1_000, PLAYOUT_PLIES // self.rules.typical_plies))
                )
                (move,) = player.python_chooser(self.rules)(sitting)
            position = position.after(move)
        return position

    def before_turn_of(self, seat: int | None) -> str | None:
        made = enumerate(self._played[1])
        own = [ply for ply, (mover, _) in made if mover is not None and seat in (None, mover)]
        return str(replace(self, moves=self.moves[: own[-1]])) if own else None

    @property
    def picture(self) -> str:
        sitting = self._played[0]
        return sitting.referee.show(sitting.position)

    @property
    def names(self) -> list[str]:
        sitting = self._played[0]
        return [sitting.referee.name(sitting.position, it) for it in sitting.look.moves]

    @property
    def history(self) -> str:
        return "; ".join(name for _, name in self._played[1])

    @property
    def standing(self) -> str:
        sitting, made = self._played
        last = "".join(f"{_mover(seat).capitalize()} chose {name}. " for seat, name in made[-1:])
        if not (scores := sitting.look.scores):
            return f"{last}{SEATS[sitting.look.seat].capitalize()} is to move."
        winner = outcome_of(scores)
        ending = f"{SEATS[winner]} has won" if winner < len(scores) else "it is a draw"
        return f"{last}The game is over at {'–'.join(map(str, scores))}: {ending}."


def _mover(seat: int | None) -> str:
    return "chance" if seat is None else SEATS[seat]


class StoredStep(NamedTuple):
    picture: str
    sentence: str


def stored_games(found: Sequence[Run[Any]]) -> dict[str, list[StoredStep]]:
    games: dict[str, list[StoredStep]] = {}
    for run in found:
        last = ""
        for row in run.optional("positions").iter_rows(named=True):
            name = f"{run.title}, {row['player']}" if "player" in row else run.title
            steps = games.setdefault(f"{name}, game {row['game']}", [])
            standing = (
                f"{row['side'].capitalize()} is to move." if row["move"] else "The game is over."
            )
            steps.append(StoredStep(row["picture"], last * bool(steps) + standing))
            last = f"At ply {row['ply'] + 1}, {row['side']} chose {row['move']}. "
    return games
