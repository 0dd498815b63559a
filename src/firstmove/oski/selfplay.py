"""Whole games of OSKI."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.jit.streams import Stream, below, scramble, stream_of
from firstmove.oski import hexagon
from firstmove.oski.bans import is_banned
from firstmove.oski.lexicon import Lexicon, Trie, spelt, word_length
from firstmove.oski.line import Line, new_line
from firstmove.oski.lineup import OskiPlayer, read_player
from firstmove.oski.lookahead import NO_ROOM, look_ahead
from firstmove.oski.players import NO_PLAY, choose, key_parts, letter_costs
from firstmove.oski.rules import WORD_BANS, OskiRules
from firstmove.oski.trails import ROOM, STEP_ROOM, Board, advance, clear, new_board
from firstmove.oski.vocabularies import Seat

NOT_COUNTED = -1
_STYLE = np.dtype([("depth", np.int64), ("endgame", np.int64), ("max_nodes", np.int64)])


class Games(NamedTuple):
    """A row for each game and a column for each ply. Where there was no play, the length is 0."""

    openers: Array
    cells: Array
    letters: Array
    words: Array
    lengths: Array
    paths: Array  # legal paths before the play, or NOT_COUNTED


class Setup(NamedTuple):
    seed: int
    ban: int
    opener_cells: Array
    costs: Array  # a row for each seat
    count_paths: bool


class _Sides(NamedTuple):
    styles: Array  # this and the next two have a row for each seat
    known: Array
    searches: Array  # counted by the plies that they aimed for, and those that they reached
    passes_to_end: int
    each_opener: bool


def play_games(
    lexicon: Lexicon,
    rules: OskiRules,
    players: Sequence[str | OskiPlayer],
    seed: int,
    numbers: range,
    *,
    count_paths: bool = False,
) -> Games:
    """Play the games with these consecutive numbers, both sides knowing the whole lexicon."""
    seats = [Seat(read_player(player), np.ones(len(lexicon), bool)) for player in players]
    if not all(seat.player.knows_all for seat in seats):
        raise ValueError("For players with words of their own, use seat_players and play_seated.")
    return play_seated(lexicon, rules, seats, seed, numbers, count_paths=count_paths)[0]


def play_seated(
    lexicon: Lexicon,
    rules: OskiRules,
    seats: Sequence[Seat],
    seed: int,
    numbers: range,
    *,
    count_paths: bool = False,
    each_opener: bool = False,
) -> tuple[Games, Array]:
    """The games, and the count of searches by seat, plies aimed for and plies reached.

    With `each_opener`, the openers take turns where they would be drawn.
    """
    costs = np.array([letter_costs(player.name, lexicon, rules, known) for player, known in seats])
    ban = WORD_BANS.index(rules.word_ban)
    setup = Setup(seed, ban, np.array(hexagon.opener_cells(rules.radius)), costs, count_paths)
    styles = np.array([(p.plies_seen, p.endgame, p.max_nodes) for p, _ in seats], _STYLE)
    known = np.array([seat.known for seat in seats])
    # With the same words, the other side would pass too. Otherwise each play may follow a pass.
    passes = 1 if np.array_equal(*known) else 2
    played = np.empty(rules.plies + 1, np.int64)
    room, most_plays = ROOM, rules.cells * len(lexicon.trie.spelling)
    while True:
        board = new_board(rules, room)
        # Without a line, the search is not even compiled.
        line = new_line(rules, room) if any(seat.player.searches for seat in seats) else None
        ties = np.empty(min(STEP_ROOM * len(board.plays), most_plays), np.int64)
        searches = np.zeros((2, rules.plies + 1, rules.plies + 1), np.int64)
        sides = _Sides(styles, known, searches, passes, each_opener)
        by_ply = np.zeros((5, len(numbers), passes * rules.plies), np.int64)
        games = Games(np.zeros(len(numbers), np.int64), *by_ply)
        games.paths.fill(NOT_COUNTED)
        if _play_all(setup, sides, line, board, lexicon.trie, played, ties, numbers.start, games):
            return games, searches
        room *= 4


@inline
def _draw_opener(trie: Trie, stream: Stream) -> int:
    """The opener whose text hashes lowest with this game's stream.

    Each is as likely as the next, and two word lists give the same one whenever they can.
    """
    best, lowest = 0, scramble(stream ^ trie.opener_keys[0])
    for index in range(1, len(trie.openers)):
        ticket = scramble(stream ^ trie.opener_keys[index])
        if ticket < lowest:
            best, lowest = index, ticket
    opener: int = trie.openers[best]
    return opener


@inline
def _legal_paths(board: Board, trie: Trie, known: Array, ban: int, played: Array) -> int:
    paths = 0
    for play in board.plays[: board.state[0]["plays"]]:
        entry, more = as_int(play["word"]), True
        while more:
            word, _, entry = spelt(trie, entry, play["letter"])
            more = entry != 0
            paths += known[word] and not is_banned(ban, played, trie, word)
    return paths


@inline
def _set_out(board: Board, trie: Trie, opener: int, cells: Array) -> bool:
    clear(board, trie)
    for index, cell in enumerate(cells):
        if not advance(board, trie, cell, trie.spelling[trie.spelling_from[opener] + index]):
            return False
    return True


@kernel
def _play_all(
    setup: Setup,
    sides: _Sides,
    line: Line | None,
    board: Board,
    trie: Trie,
    played: Array,
    ties: Array,
    first: int,
    games: Games,
) -> bool:
    """False if the board ran out of room."""
    for row in range(len(games.openers)):
        stream, in_turn = stream_of(setup.seed, first + row), (first + row) % len(trie.openers)
        opener = trie.openers[in_turn] if sides.each_opener else _draw_opener(trie, stream)
        games.openers[row] = played[0] = opener
        if not _set_out(board, trie, opener, setup.opener_cells):
            return False
        ply, words, passes = 0, 1, 0
        while words < len(played) and passes < sides.passes_to_end:
            seat, so_far, left = ply & 1, played[:words], len(played) - words
            style, known = sides.styles[seat], sides.known[seat]
            if setup.count_paths:
                games.paths[row, ply] = _legal_paths(board, trie, known, setup.ban, so_far)
            depth = left if left <= style["endgame"] else min(left, style["depth"])
            if line is not None and depth > 1:
                stream, _ = below(stream, 1)
                key, _, seen = look_ahead(
                    line, board, trie, known, so_far, depth, style["max_nodes"], stream
                )
                if seen == NO_ROOM:
                    return False
                sides.searches[seat, depth, seen] += 1
            else:
                costs = setup.costs[seat]
                stream, key = choose(board, trie, setup.ban, so_far, costs, ties, stream, known)
            passes += 1
            if key != NO_PLAY:
                cell, word, letter = key_parts(key)
                games.cells[row, ply], games.letters[row, ply] = cell, letter
                games.words[row, ply] = played[words] = word
                games.lengths[row, ply] = word_length(trie, word)
                words, passes = words + 1, 0
                if left > 1 and not advance(board, trie, cell, letter):
                    return False
            ply += 1
    return True
