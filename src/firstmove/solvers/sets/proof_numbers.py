"""Proof-number search (Allis, 1994) for wins that are too long to search in full.

It grows a graph of positions, up to symmetry, always where a proof looks cheapest, and depth
first (Nagai, 2002). A leaf is won if a run of threats wins it. It only looks for a win, so it
keeps no disproof numbers: of the defender's replies it takes the hardest, to fail early.

Costs are whole numbers, so that every machine grows the same graph.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from firstmove.basics.text import counted
from firstmove.solvers.sets.searcher import SetSearch, Spot

LOST = 1 << 400
NODE_BYTES = 512
THREAT_MOVES = 14

# A leaf costs more for each free move on the way to it, which keeps proofs short, and less for
# each forced block, so that a defender who only delays scares it off no good move.
ROOT_LEAF = 1_000
FREE_TENTHS, FORCED_TENTHS = 50, 7
# So many moves are opened at once. After that, an untried one counts as this many leaves.
FIRST_TRIES, UNTRIED_LEAVES = 6, 16
DOUBT_TENTHS = 3  # added to a move's cost, for each that ranks above it
# A move is kept at until it looks this many times dearer than the next (Pawlewicz and Lew, 2007).
LOYALTY = 4


@dataclass(slots=True)
class Node:
    spot: Spot
    is_attacking: bool
    leaf: int
    cost: int  # the proof number: of all the leaves that seem left to win
    untried: list[int] | None = None
    children: dict[int, "Node"] = field(default_factory=dict)  # by move


class ProofGraph:
    def __init__(self, search: SetSearch, memory: int) -> None:
        self.search, self._most_nodes = search, memory // NODE_BYTES
        self._nodes: dict[tuple[Spot, bool], Node] = {}
        self._growing: dict[tuple[Spot, bool], Iterator[None]] = {}

    def proves(self, spot: Spot, is_attacking: bool, nodes: int) -> bool:
        """It goes on where it left off. The side to move must have no move that wins at once."""
        root, stop = self._node(spot, is_attacking, ROOT_LEAF), self.search.nodes + nodes
        for _ in self._growing.setdefault((spot, is_attacking), self._grow(root, LOST)):
            self.search.doing = f"growing a proof, {counted(len(self._nodes), 'positions')} so far;"
            if self.search.nodes >= stop or len(self._nodes) >= self._most_nodes:
                break
        return not root.cost

    def winning_move(self, least: Spot) -> int | None:
        """In a position that is its own least image."""
        moves = self._nodes[least, True].children.items()
        return next((cell for cell, child in moves if not child.cost), None)

    def _node(self, spot: Spot, is_attacking: bool, leaf: int) -> Node:
        least, _ = self.search.least_image(spot)
        if (node := self._nodes.get((least, is_attacking))) is None:
            node = self._nodes[least, is_attacking] = Node(least, is_attacking, leaf, leaf)
            if not is_attacking and self.search.loses_to_threats(least, THREAT_MOVES):
                node.cost = LOST
            elif not is_attacking:
                node.untried = self.search.lasting_replies(least, THREAT_MOVES)
                node.cost *= len(node.untried)
        return node

    def _open_next(self, node: Node) -> None:
        assert node.untried
        cell = node.untried.pop()
        if node.is_attacking:
            tenths = FREE_TENTHS if node.untried or node.children else FORCED_TENTHS
            child = self._node(node.spot.after_move(cell), False, node.leaf * tenths // 10 + 1)
        else:
            child = self._node(node.spot.after_reply(cell), True, node.leaf)
        if all(child is not twin for twin in node.children.values()):
            node.children[cell] = child

    def _grow(self, node: Node, limit: int) -> Iterator[None]:
        """Until the node is won, or its cost reaches the limit. It yields as it goes."""
        if 0 < node.cost < LOST:
            yield from (self._grow_attack if node.is_attacking else self._grow_defence)(node, limit)

    def _grow_attack(self, node: Node, limit: int) -> Iterator[None]:
        if node.untried is None:
            node.untried = self.search.ranked_moves(node.spot)[::-1]
        while True:
            children = [child for child in node.children.values() if child.cost < LOST]
            costs = [child.cost * _doubt(rank) // 10 for rank, child in enumerate(children)]
            costs.append(_cost_of_untried(node, len(children)))
            best = costs.index(min(costs))
            if best == len(children) and costs[best] < limit:
                self._open_next(node)
                yield
                continue
            node.cost = costs.pop(best)
            if not 0 < node.cost < limit:
                return
            until = min(limit, LOYALTY * min(costs) + 1)
            yield from self._grow(children[best], min(until * 10 // _doubt(best) + 1, LOST))

    def _grow_defence(self, node: Node, limit: int) -> Iterator[None]:
        while node.untried:
            self._open_next(node)
        while True:
            node.cost = min(sum(child.cost for child in node.children.values()), LOST)
            if not 0 < node.cost < limit:
                return
            hardest = max(node.children.values(), key=lambda child: child.cost)
            yield from self._grow(hardest, limit - node.cost + hardest.cost)


def _doubt(rank: int) -> int:
    """In tenths."""
    return 10 + DOUBT_TENTHS * rank


def _cost_of_untried(node: Node, rank: int) -> int:
    if not node.untried:
        return LOST
    if rank < FIRST_TRIES:
        return 0
    return UNTRIED_LEAVES * node.leaf * FREE_TENTHS * _doubt(rank) ** 2 // 1_000
