"""Where the letters went, in a game known only by its words."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from firstmove.basics.errors import UserError
from firstmove.oski import hexagon
from firstmove.oski.posted import parts
from firstmove.oski.rules import OskiRules, accent_advice, is_opener

MAX_WAYS = 20_000


class IllegalGameError(UserError):
    """Names the first word that breaks a rule, and how. `rule` states the rule."""

    def __init__(self, fault: str, rule: str = "") -> None:
        super().__init__(fault)
        self.rule = rule


class Rebuild(NamedTuple):
    cells: tuple[hexagon.Cell, ...]  # filled at each ply
    boards: tuple[str, ...]  # after the opener, and after each ply


def rebuild(plays: Sequence[str], vocabulary: Container[str], rules: OskiRules) -> list[Rebuild]:
    """Every way to make these plays, opener first, but for mirror images that they leave open."""
    ways, keeps = [_opening(plays[0], vocabulary, rules)], _mirror_filter(plays, rules)
    for ply, play in enumerate(plays[1:], 1):
        further = (new for way in ways for new in _continuations(way, play, rules))
        ways = list(islice(filter(keeps, further), MAX_WAYS + 1))
        _check(play, plays[:ply], vocabulary, rules, fits=bool(ways))
        if len(ways) > MAX_WAYS:
            raise UserError(f"Up to {play}, the words can be placed in over {MAX_WAYS:,} ways.")
    return ways


def first_ways(
    plays: Sequence[str], vocabulary: Container[str], rules: OskiRules, most: int, budget: int
) -> tuple[list[Rebuild], bool]:
    """The first of `rebuild`'s, having tried at most `budget` boards; and whether they are all."""
    found: list[Rebuild] = []
    waiting, keeps = [_opening(plays[0], vocabulary, rules)], _mirror_filter(plays, rules)
    deepest = tried = 0
    while waiting and len(found) < most and tried < budget:
        way = waiting.pop()
        deepest, tried = max(deepest, len(way.cells)), tried + 1
        if len(way.boards) == len(plays):
            found.append(way)
        else:
            further = _continuations(way, plays[len(way.boards)], rules)
            waiting += reversed(list(filter(keeps, further)))
    for ply, play in enumerate(plays[1:], 1):
        _check(play, plays[:ply], vocabulary, rules, fits=ply <= deepest or bool(waiting))
    if not found:
        raise UserError(
            f"No way to place these words was found among {budget:,} boards. "
            "The command firstmove oski review looks further."
        )
    return found, not waiting


def _opening(opener: str, vocabulary: Container[str], rules: OskiRules) -> Rebuild:
    check_opener(opener, vocabulary)
    return Rebuild((), (hexagon.opening_board(opener, rules.radius),))


def _mirror_filter(plays: Sequence[str], rules: OskiRules) -> Callable[[Rebuild], bool]:
    """It keeps one of two mirror images, unless a play's cell tells them apart."""
    places = hexagon.coordinates(rules.radius)
    mirror = {cell: places.index((-row, across)) for cell, (row, across) in enumerate(places)}
    if any(mirror.get(cell, cell) != cell for *_, cell in map(parts, plays) if cell is not None):
        return lambda way: True
    return lambda way: way.cells <= tuple(mirror[cell] for cell in way.cells)


def check_opener(word: str, vocabulary: Container[str]) -> None:
    if not is_opener(word) or word not in vocabulary:
        fault = f"The opener {word} is not a word of three different letters."
        raise IllegalGameError(fault, accent_advice(word))


def placings(
    word: str, board: str, played: Sequence[str], vocabulary: Container[str], rules: OskiRules
) -> list[hexagon.Choice]:
    """Every way to play a word on a board. If there is none, it raises and says why."""
    ways = ways_to_play(word, board, rules)
    _check(word, played, vocabulary, rules, fits=bool(ways))
    return ways


def ways_to_play(word: str, board: str, rules: OskiRules) -> list[hexagon.Choice]:
    """Whatever the vocabulary and the bans."""
    ways = _continuations(Rebuild((), (board,)), word, rules)
    return [hexagon.Choice(cell, boards[-1][cell], parts(word)[0]) for (cell,), boards in ways]


def _check(
    word: str, played: Sequence[str], vocabulary: Container[str], rules: OskiRules, *, fits: bool
) -> None:
    ply, earlier = len(played), [parts(play)[0] for play in played]
    if fault := _word_fault(parts(word)[0], earlier, vocabulary, rules):
        raise IllegalGameError(f"{word}, at ply {ply}, {fault[0]}.", fault[1])
    if not fits:
        unmade = (
            f"{word}, at ply {ply}, cannot be made by adding one letter{' there' * (':' in word)}."
        )
        raise IllegalGameError(unmade, _placing_rule(ply, rules))


def _word_fault(
    word: str, played: Sequence[str], vocabulary: Container[str], rules: OskiRules
) -> tuple[str, str] | None:
    if len(word) < rules.min_word_length:
        return f"has fewer than {rules.min_word_length} letters", ""
    if word not in vocabulary:
        return "is not in the vocabulary", accent_advice(word)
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


def _continuations(way: Rebuild, play: str, rules: OskiRules) -> Iterator[Rebuild]:
    board, (word, its_letter, its_cell) = way.boards[-1], parts(play)
    for cell, near in enumerate(hexagon.neighbours(rules.radius)):
        touched = sum(board[other] != hexagon.EMPTY for other in near)
        if (
            board[cell] != hexagon.EMPTY
            or touched < rules.min_neighbours
            or its_cell not in (None, cell)
        ):
            continue
        for letter in sorted(set(its_letter or word)):
            after = hexagon.with_letter(board, cell, letter)
            if hexagon.path_through(after, word, cell, rules.radius):
                yield Rebuild((*way.cells, cell), (*way.boards, after))
