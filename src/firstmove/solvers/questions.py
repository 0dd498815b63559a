"""What both searches are asked: can a side win within so many plies?"""

from typing import NamedTuple

NEVER = 30_000  # as a number of plies
UNKNOWN = -1  # as an answer


class Question(NamedTuple):
    attacker: int
    limit: int
    threats_only: int  # 1 to let the attacker make threats only, so that a "no" proves nothing
