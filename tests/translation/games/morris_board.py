"""The board of Nine Men's Morris, with its points named as on a chessboard."""

from collections import defaultdict

ROWS = "a7-d7-g7 b6-d6-f6 c5-d5-e5 a4-b4-c4 e4-f4-g4 c3-d3-e3 b2-d2-f2 a1-d1-g1"
COLUMNS = "a1-a4-a7 b2-b4-b6 c3-c4-c5 d5-d6-d7 d1-d2-d3 e3-e4-e5 f2-f4-f6 g1-g4-g7"
LINES = [line.split("-") for line in ROWS.split() + COLUMNS.split()]
MILLS = [frozenset(line) for line in LINES]
POINTS = frozenset().union(*MILLS)

ADJACENT = defaultdict(set)
for end, middle, other_end in LINES:
    ADJACENT[middle].update((end, other_end))
    ADJACENT[end].add(middle)
    ADJACENT[other_end].add(middle)


def in_mill(point, men):
    return any(point in mill and mill <= men for mill in MILLS)


def removable(men):
    """Men in a mill are safe, unless there are no others."""
    return [point for point in men if not in_mill(point, men)] or list(men)
