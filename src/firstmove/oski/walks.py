"""Leads trails on across the board. trails.py says what they are, and when this is called.

Most of the time goes in waiting for nodes of the trie. So each pass first picks its trails with no
branch that depends on them, by writing an entry and counting it only if it is wanted, and then
steps them all. The processor can then fetch many nodes at once.
"""

from typing import Any, TypeAlias

from firstmove.jit.bits import NONE, Bits, bit, has, lowest, rank, size, without_lowest
from firstmove.jit.compile import Array, as_index, inline
from firstmove.oski.gaps import CHILDREN_MASK, LETTER_SHIFT, NO_WORD
from firstmove.oski.lexicon import Trie

Board: TypeAlias = Any  # that of trails.py, which imports this module
SIDES = 6
NO_ROOM = -1


@inline
def _step(trie: Trie, trail: Array, cell: int, child: int, longer: Array) -> None:
    """Write `trail`, continued onto a cell by a child of its node, into `longer`."""
    node = trie.nodes[as_index((trail["children"] & CHILDREN_MASK) + child)]
    longer["cells"], longer["end"], longer["gap"] = trail["cells"] | bit(cell), cell, trail["gap"]
    longer["letters"], longer["word"] = node["letters"], node["word"]
    longer["children"] = node["children"] | trail["children"] & ~CHILDREN_MASK


@inline
def _pick(board: Board, picks: int, trail: int, cell: int, is_wanted: int) -> int:
    board.steps[as_index(picks)] = trail << 6 | cell
    return picks + is_wanted


@inline
def _picked(board: Board, pick: int) -> tuple[int, int]:
    """A trail, and the cell that it goes on to."""
    step = board.steps[as_index(pick)]
    return as_index(step >> 6), as_index(step & 63)


@inline
def _onto_letters(board: Board, trie: Trie, trails: Array, picks: int, count: int) -> int:
    for pick in range(picks):
        index, cell = _picked(board, pick)
        child = rank(trails[index]["letters"], board.letters[cell])
        _step(trie, trails[index], cell, child, trails[as_index(count + pick)])
    return count + picks


@inline
def start(board: Board, trie: Trie, cell: int, count: int) -> int:
    """Begin a plain trail on a cell, if any word begins so. Returns the new count."""
    picks = _pick(board, 0, 0, cell, has(board.plain[0]["letters"], board.letters[cell]))
    return _onto_letters(board, trie, board.plain, picks, count)


@inline
def resume(board: Board, trie: Trie, trails: Array, newest: Array, cell: int, count: int) -> int:
    """Lead old trails onto the letter just put on a cell. Returns the new count of trails."""
    filled, letter, picks = board.state[0]["filled"], board.letters[cell], 0
    ends = board.touching[cell]
    while ends:
        index, ends = newest[lowest(ends)], without_lowest(ends)
        while index:
            trail = trails[index]
            goes_on = has(trail["letters"], letter) & ~has(filled, trail["gap"])
            picks, index = _pick(board, picks, index, cell, goes_on), trail["older"]
    return _onto_letters(board, trie, trails, picks, count)


@inline
def spread(board: Board, trie: Trie, trails: Array, begin: int, count: int) -> int:
    """Lead the trails from `begin` over every letter in reach. Returns the count, or NO_ROOM."""
    while begin < count:
        if count + SIDES * (count - begin) >= len(trails):
            return NO_ROOM
        hopeful = picks = 0
        for index in range(begin, count):
            trail = trails[as_index(index)]
            board.hopeful[as_index(hopeful)] = index
            hopeful += trail["letters"] & board.letters_near[trail["end"]] != NONE
        for index in board.hopeful[:hopeful]:
            trail, cells = trails[index], NONE
            letters = trail["letters"] & board.letters_near[trail["end"]]
            while letters:
                cells, letters = cells | board.cells_with[lowest(letters)], without_lowest(letters)
            cells &= board.touching[trail["end"]] & ~trail["cells"]
            while True:
                picks = _pick(board, picks, index, lowest(cells) & 63, cells != NONE)
                cells = without_lowest(cells)
                if not cells:
                    break
        begin, count = count, _onto_letters(board, trie, trails, picks, count)
    return count


@inline
def cross(board: Board, trie: Trie, opened: Bits, begin: int, end: int, count: int) -> int:
    """Lead plain trails into gaps: old ones into cells just opened, and those from `begin` to
    `end` into any. Returns the new count of loose trails."""
    state, plain, picks = board.state[0], board.plain, 0
    while opened:
        gap, opened = lowest(opened), without_lowest(opened)
        picks, ends = _pick(board, picks, 0, gap, True), board.touching[gap]
        while ends:
            index, ends = state["newest_plain"][lowest(ends)], without_lowest(ends)
            while index:
                picks, index = _pick(board, picks, index, gap, True), plain[index]["older"]
    for index in range(begin, end):
        trail = plain[as_index(index)]
        gaps = board.touching[trail["end"]] & state["open"] if trail["letters"] else NONE
        while gaps:
            picks, gaps = _pick(board, picks, index, lowest(gaps), True), without_lowest(gaps)
    for pick in range(picks):
        index, gap = _picked(board, pick)
        longer = board.loose[as_index(count + pick)]
        _step(trie, plain[index], gap, size(plain[index]["letters"]), longer)
        longer["gap"] = gap
    return count + picks


@inline
def note_plays(board: Board, begin: int, end: int, shortest: int) -> None:
    """Add the loose trails from `begin` to `end` to the plays, if they spell long enough words."""
    count = board.state[0]["plays"]
    for index in range(begin, end):
        trail, play = board.loose[as_index(index)], board.plays[as_index(count)]
        play["word"], play["length"] = trail["word"], size(trail["cells"])
        play["cell"], play["letter"] = trail["gap"], trail["children"] >> LETTER_SHIFT
        count += (trail["word"] != NO_WORD) & (size(trail["cells"]) >= shortest)
    board.state[0]["plays"] = count


@inline
def keep(board: Board, trails: Array, newest: Array, begin: int, end: int) -> int:
    """Of new trails, file those that a later letter could continue. Returns the count."""
    empty, count = ~board.state[0]["filled"], begin
    for index in range(begin, end):
        trail = trails[as_index(index)]
        has_space = board.touching[trail["end"]] & empty & ~trail["cells"] != NONE
        trails[as_index(count)] = trail
        count += has_space & (trail["letters"] != NONE)
    for index in range(begin, count):
        trail = trails[as_index(index)]
        trail["older"], newest[trail["end"]] = newest[trail["end"]], index
    return count
