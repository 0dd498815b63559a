"""Exact counts of a game's positions and games, and its odds under random play."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import polars as pl
from pydantic import Field, model_validator

from firstmove.basics.errors import UserError
from firstmove.basics.fields import BadKeyError, Whole
from firstmove.games.base import HOLE, Rules
from firstmove.games.grid import Symmetry
from firstmove.games.isomorphism import GaveUpError
from firstmove.games.outcomes import outcomes
from firstmove.games.set_rules import SetRules
from firstmove.kinds.base import Demand, Shard, Table, Tables, frame
from firstmove.kinds.game_experiment import GameExperiment

if TYPE_CHECKING:
    from firstmove.solvers.census import Census

MAX_POSITIONS = 5_000_000


class Count(GameExperiment):
    kind: ClassVar[str] = "count"
    tables: ClassVar[dict[str, Table]] = {
        "outcomes": Table("Games, and the chance under random play, by outcome.", "exact"),
        "lengths": Table("The same, by the plies played.", "exact"),
        "openings": Table("The same, given the opening move.", "exact"),
        "totals": Table("Positions, games, winning sets and symmetries.", "exact"),
        "drawn_boards": Table("Every drawn board, by symmetry class.", "exact"),
    }

    max_positions: Whole = Field(
        MAX_POSITIONS,
        ge=1,
        le=200_000_000,
        description="Give up past this many positions, up to symmetry. Each takes 0.1 to 1 kB.",
    )

    @model_validator(mode="after")
    def _positions_can_be_listed(self) -> Self:
        if self.game.is_endless:
            raise BadKeyError(
                "game",
                f"{self.game} can go on for ever, so its games can't be counted. "
                "A match gives the odds.",
            )
        if not self.game.is_keyed:
            raise BadKeyError(
                "game",
                f"the counts for {self.game} are open: its {self.game.cells} cells give far too "
                "many positions. A match can estimate the odds.",
            )
        return self

    def demand(self, shard: Shard) -> Demand:
        return Demand(self.max_positions / 1e5, self.max_positions // 2_000)

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        from firstmove.solvers.census import take_census
        from firstmove.solvers.graph import TooLargeError

        rules = self.game
        try:
            group = rules.whole_group()
            wider = [rules.engine(step) for step in group.steps]
            census = take_census(rules.engine(group.listed), self.max_positions, wider=wider)
        except GaveUpError as error:
            raise UserError(
                f"The counts for {rules} are open: its symmetries could not all be found."
            ) from error
        except TooLargeError as error:
            raise UserError(
                f"The counts for {self.game} are open. {error} "
                "Try a smaller board, a larger max_positions, or a match to estimate the odds."
            ) from error
        totals = {
            "positions": census.positions,
            "positions up to symmetry": census.positions_up_to_symmetry,
            "final positions": census.final_positions,
            "games": sum(ending.games for ending in census.endings),
            **({"winning sets": len(rules.winning_sets())} if isinstance(rules, SetRules) else {}),
            "symmetries": census.symmetries * group.unlisted,
        }
        return {
            **odds_tables(census, rules.seats),
            "totals": frame(totals.items(), figure=str, count=int),
            "drawn_boards": _drawn_boards(rules, group.listed, census.drawn_keys),
        }


def odds_tables(census: "Census", seats: int = 2) -> Tables:
    """The tables `outcomes`, `lengths` and `openings`."""
    names = outcomes(seats)

    def rows(keys: Iterable[tuple[Any, ...]], *fields: str) -> list[Any]:
        sums = dict.fromkeys(keys, (0, Fraction(0)))
        for ending in census.endings:
            key = tuple(getattr(ending, field) for field in fields)
            sums[key] = sums[key][0] + ending.games, sums[key][1] + ending.chance
        return [(*key, *values) for key, values in sums.items()]

    endings = {(ending.plies, ending.outcome) for ending in census.endings}
    lengths = sorted(endings, key=lambda ending: (ending[0], names.index(ending[1])))
    moves = sorted({ending.opening for ending in census.endings})
    openings = [(move, outcome) for move in moves for outcome in names]
    opened = {move: chance for move, _, chance in rows([(move,) for move in moves], "opening")}
    by_opening = (
        (move + 1, outcome, games, chance / opened[move] if opened[move] else None)
        for move, outcome, games, chance in rows(openings, "opening", "outcome")
    )
    columns: dict[str, Any] = {"outcome": str, "games": int, "chance": str}
    return {
        "outcomes": frame(rows([(outcome,) for outcome in names], "outcome"), **columns),
        "lengths": frame(rows(lengths, "plies", "outcome"), plies=int, **columns),
        "openings": frame(by_opening, opening=int, **columns),
    }


def _drawn_boards(rules: Rules, symmetries: list[Symmetry], drawn: list[list[int]]) -> pl.DataFrame:
    """For two sides and winning sets: a drawn board is full, and its key's low bits are X's."""
    if not isinstance(rules, SetRules) or rules.seats > 2:
        return frame([], symmetry_class=int, board=str)
    marks = [HOLE * 2 if cell == HOLE else "OX" for cell in rules.empty_board()]
    classes = sorted(
        sorted(
            {
                "".join(marks[cell][key >> cell & 1] for cell in image)
                for key in keys
                for image in symmetries
            }
        )
        for keys in drawn
    )
    rows = ((number, board) for number, boards in enumerate(classes, 1) for board in boards)
    return frame(rows, symmetry_class=int, board=str)
