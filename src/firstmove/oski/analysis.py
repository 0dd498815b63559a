"""What plays are worth: in a position, to a player who must answer, and through a whole game."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from firstmove.basics.errors import UserError
from firstmove.jit.compile import Array, kernel
from firstmove.jit.streams import Stream, below, stream_of
from firstmove.oski import hexagon
from firstmove.oski.greedy import NO_PLAY, choose, key_parts, letter_costs
from firstmove.oski.hexagon import Choice
from firstmove.oski.lexicon import Lexicon, Trie
from firstmove.oski.line import new_line
from firstmove.oski.players import OskiPlayer, PlainPlayer, Seat
from firstmove.oski.position import Play, board_with, legal_plays, set_up
from firstmove.oski.posted import parts
from firstmove.oski.rules import WORD_BANS, OskiRules
from firstmove.oski.search import NO_ROOM, look_ahead
from firstmove.oski.trails import ROOM, STEP_ROOM, Board, new_board
from firstmove.oski.transcript import rebuild


def choice_of(key: int, lexicon: Lexicon) -> Choice | None:
    """The play that a kernel's key stands for."""
    if key == NO_PLAY:
        return None
    cell, word, letter = key_parts.py_func(key)  # type: ignore[attr-defined]
    return Choice(cell, lexicon.alphabet[letter], lexicon.word(word))


class Appraisal(NamedTuple):
    best: Choice | None  # None if there is no play
    gain: int  # the mover's points less the other side's, with best play by both
    plies: int  # that the gain is over: fewer than were asked for, if the nodes ran out
    nodes: int


class Analyst:
    """Searches one position after another, for two sides that know the whole lexicon."""

    def __init__(self, lexicon: Lexicon, rules: OskiRules) -> None:
        self.lexicon, self.rules = lexicon, rules
        self._known: dict[tuple[str, ...], Array] = {(): np.ones(len(lexicon), bool)}
        self._room, self._board, self._line = ROOM, new_board(rules, ROOM), new_line(rules, ROOM)

    def appraise(
        self,
        letters: str,
        played: Sequence[str],
        depth: int,
        max_nodes: int,
        *,
        only: Array | bool = True,
        stream: int = 0,
    ) -> Appraisal:
        """The best play, looking `depth` plies ahead or to the end, whichever is nearer.

        `only` marks the words that both sides are taken to know. The stream breaks ties.
        """
        if not (depth := min(depth, letters.count(hexagon.EMPTY))):
            return Appraisal(None, 0, 0, 0)
        numbers = {word: self.lexicon.number(word) for word in played}
        known = self._spared_by(tuple(word for word, n in numbers.items() if n is None))
        known = known if only is True else known & only
        listed = np.array([n for n in numbers.values() if n is not None], np.int64)
        if len(listed) + depth > self._line.played.shape[1]:
            self._line = new_line(self.rules, self._room, len(listed))
        trie, plies = self.lexicon.trie, NO_ROOM
        if set_up(self._board, self.lexicon, self.rules, letters):
            key, gain, plies = look_ahead(
                self._line, self._board, trie, known, listed, depth, max_nodes, np.uint64(stream)
            )
        if plies == NO_ROOM:
            self._room *= 4
            self._board = new_board(self.rules, self._room)
            self._line = new_line(self.rules, self._room)
            return self.appraise(letters, played, depth, max_nodes, only=only, stream=stream)
        nodes = max_nodes - max(0, int(self._line.progress[0]["nodes_left"]))
        return Appraisal(choice_of(key, self.lexicon), gain, plies, nodes)

    def gain_of(
        self, play: Choice | Play, letters: str, played: Sequence[str], depth: int, max_nodes: int
    ) -> tuple[int | None, int]:
        """One play's gain over `depth` plies, or None if the nodes ran out; and the nodes used."""
        after = hexagon.with_letter(letters, play.cell, play.letter)
        reply = self.appraise(after, [*played, play.word], depth - 1, max_nodes)
        is_settled = reply.plies == min(depth - 1, after.count(hexagon.EMPTY))
        return len(play.word) - reply.gain if is_settled else None, reply.nodes

    def rank(
        self, letters: str, played: Sequence[str], depth: int, max_nodes: int
    ) -> list[tuple[Play, int | None]]:
        """Every legal play with its gain, the best first. The nodes go to long words first."""
        ranked = []
        plays = legal_plays(self.lexicon, self.rules, letters, played)
        for play in sorted(plays, key=lambda play: -len(play.word)):
            gain, nodes = self.gain_of(play, letters, played, depth, max_nodes)
            ranked.append((play, gain))
            max_nodes -= nodes
        return sorted(ranked, key=lambda each: (each[1] is None, -(each[1] or 0)))

    def _spared_by(self, strangers: tuple[str, ...]) -> Array:
        """The words left by played ones that are not in the lexicon, and so have no number."""
        if strangers not in self._known:
            left = [not self.rules.banned_by(word, strangers) for word in self.lexicon.words()]
            self._known[strangers] = np.array(left)
        return self._known[strangers]


class Answer(NamedTuple):
    play: Choice | None
    aimed: int = 1  # the plies that it meant to look ahead
    reached: int = 1


def answer(
    lexicon: Lexicon,
    rules: OskiRules,
    seat: Seat,
    letters: str,
    played: Sequence[str],
    seed: int = 0,
    game: int = 0,
    in_vain: int = 0,
) -> Answer:
    """Every word of `played` must be in the lexicon. Ties go as in that game of that seed.

    Each play draws a number, and so did the `in_vain` searches that ended in a pass.
    """
    (player, known), drawn = seat, len(played) - 1 + in_vain
    depth = player.depth_with(letters.count(hexagon.EMPTY))
    if depth > 1:
        stream = _stream_after(seed, game, drawn + 1)
        found = Analyst(lexicon, rules).appraise(
            letters, played, depth, player.max_nodes, only=known, stream=stream
        )
        return Answer(found.best, depth, found.plies)
    if isinstance(player, PlainPlayer):
        legal = legal_plays(lexicon, rules, letters, played)
        plays = [Choice(*it[:3]) for it in legal if known[lexicon.number(it.word)]]
        rng = Random(f"{seed} {game} {len(played)}")
        return Answer(player.choose(plays, letters, rng) if plays else None)
    board = board_with(lexicon, rules, letters)
    numbers = np.array([lexicon.number(word) for word in played], np.int64)
    costs = letter_costs(player.name, lexicon, rules, known)
    ties = np.empty(STEP_ROOM * (board.state[0]["plays"] + 1), np.int64)
    stream, ban = _stream_after(seed, game, drawn), WORD_BANS.index(rules.word_ban)
    key = _longest(board, lexicon.trie, ban, numbers, costs, ties, np.uint64(stream), known)
    return Answer(choice_of(key, lexicon))


@kernel
def _stream_after(seed: int, game: int, plays: int) -> Stream:
    stream = stream_of(seed, game)
    for _ in range(plays):
        stream, _ = below(stream, 1)
    return stream


@kernel
def _longest(
    board: Board,
    trie: Trie,
    ban: int,
    played: Array,
    costs: Array,
    ties: Array,
    stream: Stream,
    known: Array,
) -> int:
    return choose(board, trie, ban, played, costs, ties, stream, known)[1]


class Advice(NamedTuple):
    best: Choice
    gain: int
    plies: int  # that the gain is over
    is_exact: bool  # whether they reach the end of the game

    @property
    def how_known(self) -> str:
        return "exact" if self.is_exact else f"{self.plies} ahead"


class Comment(NamedTuple):
    play: Choice
    others: list[tuple[hexagon.Cell, str]]  # the cell and letter, in the other ways to place it
    advice: Advice
    cost: int | None  # against the best play; None if the nodes ran out


class Review(NamedTuple):
    board: str
    ways: int
    comments: list[Comment]
    scores: tuple[int, int]  # before komi
    next_play: Advice | None  # None if the game is over


def review(
    plays: Sequence[str], lexicon: Lexicon, rules: OskiRules, judge: OskiPlayer, way: int = 1
) -> Review:
    """Review one of the ways to make these plays, as far ahead as `judge` looks."""
    ways, words = rebuild(plays, lexicon, rules), [parts(play)[0] for play in plays]
    if not 1 <= way <= len(ways):
        raise UserError(f"There is no way {way}: these words can be placed in {len(ways)}.")
    analyst, (cells, boards) = Analyst(lexicon, rules), ways[way - 1]
    comments = []
    for ply, cell in enumerate(cells):
        play = Choice(cell, boards[ply + 1][cell], words[ply + 1])
        advice, cost = weigh(analyst, judge, play, boards[ply], words[: ply + 1])
        placings = {(other.cells[ply], other.boards[-1][other.cells[ply]]) for other in ways}
        comments.append(Comment(play, sorted(placings - {play[:2]}), advice, cost))
    first, second = (sum(map(len, words[seat::2])) for seat in (1, 2))
    next_play = advise(analyst, judge, boards[-1], words)
    return Review(boards[-1], len(ways), comments, (first, second), next_play)


def weigh(
    analyst: Analyst, judge: OskiPlayer, play: Choice, board: str, played: Sequence[str]
) -> tuple[Advice, int | None]:
    """The best play, which is this one if it is as good, and what this one costs against it."""
    advice = advise(analyst, judge, board, played)
    assert advice, "the play that was made is legal"
    gain, _ = analyst.gain_of(play, board, played, advice.plies, judge.max_nodes)
    if gain is None:
        return advice, None
    return advice._replace(best=play) if gain == advice.gain else advice, advice.gain - gain


def advise(analyst: Analyst, judge: OskiPlayer, board: str, played: Sequence[str]) -> Advice | None:
    left = board.count(hexagon.EMPTY)
    best, gain, plies, _ = analyst.appraise(board, played, judge.depth_with(left), judge.max_nodes)
    return Advice(best, gain, plies, plies == left) if best else None
