"""How hard a page searches OSKI."""

from typing import NamedTuple

from firstmove.oski.lineup import OskiPlayer


class Effort(NamedTuple):
    depth: int
    endgame: int
    nodes: int  # for each search in a game of 16 plays; a position alone has half a game's
    plays: int  # the most to value in one position, since each takes time to set up

    def judge(self, share: float) -> OskiPlayer:
        nodes = int(self.nodes * share)
        return OskiPlayer(
            name="look-ahead", depth=self.depth, endgame=self.endgame, max_nodes=nodes
        )

    def __str__(self) -> str:
        return f"looks {self.depth} plies ahead and solves the last {self.endgame}, within a budget"


EFFORTS = {"Quick": Effort(2, 4, 5_000, 60), "Thorough": Effort(4, 6, 50_000, 600)}
