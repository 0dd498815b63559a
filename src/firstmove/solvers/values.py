"""What solvers are asked about a game for two, and what they answer."""

from typing import NamedTuple, Self

from firstmove.games.outcomes import FIRST, OUTCOMES

OPEN = "open"
WIN_SCORE = 30_000  # a score is this less the plies to first's win, the negative for second's, or 0


class Value(NamedTuple):
    """The winner hurries, and the loser holds out."""

    outcome: str  # first, second, draw or open
    plies: int | None = None  # None for a draw, or a length that is not proved

    @classmethod
    def of_score(cls, score: int) -> Self:
        if not score:
            return cls("draw")
        return cls("first" if score > 0 else "second", WIN_SCORE - abs(score))

    @classmethod
    def of_ending(cls, outcome: int) -> Self:
        return cls(OUTCOMES[outcome], None if OUTCOMES[outcome] == "draw" else 0)

    def earlier(self, plies: int = 1) -> Self:
        """As seen from some plies before."""
        return self if self.plies is None else self._replace(plies=self.plies + plies)

    def worth_to(self, seat: int) -> int:
        """A score, from one side's point of view. An unproved length counts as long."""
        if self.outcome not in OUTCOMES[:2]:
            return 0
        size = 1 if self.plies is None else WIN_SCORE - self.plies
        return size if (self.outcome == "first") == (seat == FIRST) else -size

    def __str__(self) -> str:
        if self.outcome not in OUTCOMES[:2]:
            return self.outcome
        length = f" in {self.plies} {'ply' if self.plies == 1 else 'plies'}" if self.plies else ""
        return f"{self.outcome} wins{length}"


NEVER = 30_000  # as a number of plies
UNKNOWN = -1  # as an answer


class Question(NamedTuple):
    attacker: int
    limit: int
    threats_only: int  # 1 to let the attacker make threats only, so that a "no" proves nothing


WIN, NO_WIN = "win", "no win"  # on one board
PROOF_NODES = 1_000_000_000
PROOF_MEMORY_MB = 2048
