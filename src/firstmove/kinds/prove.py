"""Can one side force a win, and in how many moves? A win comes with a certificate."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Self

import polars as pl
from pydantic import Field, model_validator

from firstmove.basics.fields import BadKeyError
from firstmove.certificates.checker import Json
from firstmove.certificates.statements import win_claim
from firstmove.games.outcomes import SEATS
from firstmove.games.set_rules import PROVABLE, SetRules, Side
from firstmove.kinds.base import Demand, Shard, Table, Tables, frame
from firstmove.kinds.certified import (
    CERTIFICATES,
    NODES_A_SECOND,
    Certified,
    Megabytes,
    Nodes,
    certificates_table,
)
from firstmove.kinds.game_experiment import GameExperiment
from firstmove.solvers.verdicts import PROOF_MEMORY_MB, PROOF_NODES, WIN

STRATEGY = "strategy"


class Prove(GameExperiment, Certified):
    kind: ClassVar[str] = "prove"
    tables: ClassVar[dict[str, Table]] = {
        "proof": Table(
            "Can the side force a win? A win has a certificate. That there is none, or no quicker "
            "one, rests on exhaustive search alone.",
            "proved",
        ),
        "certificates": CERTIFICATES,
    }

    side: Side = Field("first", description="Whose win to look for.")
    max_nodes: Nodes = Field(PROOF_NODES, description="Past this, what is not proved is open.")
    max_memory_mb: Megabytes = Field(
        PROOF_MEMORY_MB, description="The most that the search may hold."
    )

    @model_validator(mode="after")
    def _can_be_proved(self) -> Self:
        if not self.game.is_provable:
            raise BadKeyError("game", f"a proof needs {PROVABLE}, not {self.game}. Try solve.")
        return self

    @property
    def rules(self) -> SetRules:
        assert isinstance(self.game, SetRules)
        return self.game

    def demand(self, shard: Shard) -> Demand:
        return Demand(self.max_nodes / NODES_A_SECOND, self.max_memory_mb)

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        from firstmove.solvers.sets.proof import prove

        found = prove(self.rules, SEATS.index(self.side), self.max_nodes, self.max_memory_mb << 20)
        row = found.verdict, found.at_least, found.at_most, found.nodes
        stored = [(STRATEGY, found.certificate)] if found.certificate else []
        return {
            "proof": frame([row], verdict=str, at_least=int, at_most=int, nodes=int),
            "certificates": certificates_table(stored),
        }

    def claims_made(self, tables: Mapping[str, pl.DataFrame]) -> dict[str, Json]:
        verdict, moves = tables["proof"]["verdict", "at_most"].row(0)
        if verdict != WIN:
            return {}
        return {STRATEGY: win_claim(self.rules, SEATS.index(self.side), moves)}
