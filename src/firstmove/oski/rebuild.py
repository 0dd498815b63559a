"""Where the letters went, in a game known only by its words."""

from collections.abc import Container, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from firstmove.basics.errors import UserError
from firstmove.oski import hexagon
from firstmove.oski.rules import OskiRules, is_opener

MAX_WAYS = 20_000


class IllegalGameError(UserError):
    """Names the first word that breaks a rule, and how. `rule` states the rule."""

    def __init__(self, fault: str, rule: str = "") -> None:
        super().__init__(fault)
        self.rule = rule


class Rebuild(NamedTuple):
    cells: tuple[hexagon.Cell, ...]  # filled at each ply
    boards: tuple[str, ...]  # after the opener, and after each ply


def rebuild(words: Sequence[str], vocabulary: Container[str], rules: OskiRules) -> list[Rebuild]:
    """Every way to play these words, opener first, leaving out mirror images."""
    check_opener(words[0], vocabulary)
    ways = [Rebuild((), (hexagon.opening_board(words[0], rules.radius),))]
    for ply, word in enumerate(words[1:], 1):
        further = (new for way in ways for new in _continuations(way, word, rules))
        ways = list(islice((it for it in further if not _is_mirror_image(it, rules)), MAX_WAYS + 1))
        _check(word, words[:ply], vocabulary, rules, fits=bool(ways))
        if len(ways) > MAX_WAYS:
            raise UserError(f"Up to {word}, the words can be placed in over {MAX_WAYS:,} ways.")
    return ways


def first_ways(
    words: Sequence[str], vocabulary: Container[str], rules: OskiRules, most: int, budget: int
) -> list[Rebuild]:
    """The first of `rebuild`'s, depth first, having tried at most `budget` boards."""
    check_opener(words[0], vocabulary)
    found: list[Rebuild] = []
    waiting = [Rebuild((), (hexagon.opening_board(words[0], rules.radius),))]
    deepest = tried = 0
    while waiting and len(found) < most and tried < budget:
        way = waiting.pop()
        deepest, tried = max(deepest, len(way.cells)), tried + 1
        if len(way.boards) == len(words):
            found.append(way)
        else:
            further = _continuations(way, words[len(way.boards)], rules)
            waiting += reversed([new for new in further if not _is_mirror_image(new, rules)])
    for ply, word in enumerate(words[1:], 1):
        _check(word, words[:ply], vocabulary, rules, fits=ply <= deepest or bool(waiting))
    if not found:
        raise UserError(
            f"No way to place these words was found among {budget:,} boards. "
            "The command firstmove oski review looks further."
        )
    return found


def _is_mirror_image(way: Rebuild, rules: OskiRules) -> bool:
    places = hexagon.coordinates(rules.radius)
    return way.cells > tuple(places.index((-places[c][0], places[c][1])) for c in way.cells)


def check_opener(word: str, vocabulary: Container[str]) -> None:
    if not is_opener(word) or word not in vocabulary:
        raise IllegalGameError(f"The opener {word} is not a word of three different letters.")


def placings(
    word: str, board: str, played: Sequence[str], vocabulary: Container[str], rules: OskiRules
) -> list[hexagon.Choice]:
    """Every way to play a word on a board. If there is none, it raises and says why."""
    ways = list(_continuations(Rebuild((), (board,)), word, rules))
    _check(word, played, vocabulary, rules, fits=bool(ways))
    return [hexagon.Choice(cell, boards[-1][cell], word) for (cell,), boards in ways]


def _check(
    word: str, played: Sequence[str], vocabulary: Container[str], rules: OskiRules, *, fits: bool
) -> None:
    ply = len(played)
    if fault := _word_fault(word, played, vocabulary, rules):
        raise IllegalGameError(f"{word}, at ply {ply}, {fault[0]}.", fault[1])
    if not fits:
        unmade = f"{word}, at ply {ply}, cannot be made by adding one letter."
        raise IllegalGameError(unmade, _placing_rule(ply, rules))


def _word_fault(
    word: str, played: Sequence[str], vocabulary: Container[str], rules: OskiRules
) -> tuple[str, str] | None:
    if len(word) < rules.min_word_length:
        return f"has fewer than {rules.min_word_length} letters", ""
    if word not in vocabulary:
        return "is not in the vocabulary", ""
    if old := rules.banned_by(word, played):
        breach = "repeat" if word == old else "contain" if old in word else "be part of"
        return f"is banned by {old}", f"No word may {breach} an earlier one."
    return None


def _placing_rule(ply: int, rules: OskiRules) -> str:
    if ply > rules.plies:
        return f"The game ends when the board is full, after {rules.plies} plays."
    return (
        f"Each new letter must touch at least {rules.min_neighbours} on the board, and its word "
        "must run through it along touching cells, using none twice."
    )


def _continuations(way: Rebuild, word: str, rules: OskiRules) -> Iterator[Rebuild]:
    board = way.boards[-1]
    for cell, near in enumerate(hexagon.neighbours(rules.radius)):
        touched = sum(board[other] != hexagon.EMPTY for other in near)
        if board[cell] != hexagon.EMPTY or touched < rules.min_neighbours:
            continue
        for letter in sorted(set(word)):
            after = hexagon.with_letter(board, cell, letter)
            if hexagon.path_through(after, word, cell, rules.radius):
                yield Rebuild((*way.cells, cell), (*way.boards, after))
