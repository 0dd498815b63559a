"""One player's answer to a given position: the play that it would make there in self-play."""

from collections.abc import Sequence

import numpy as np

from firstmove.jit.compile import Array, kernel
from firstmove.jit.streams import Stream, below, stream_of
from firstmove.oski import hexagon
from firstmove.oski.analysis import Analyst, choice_of
from firstmove.oski.lexicon import Lexicon, Trie
from firstmove.oski.players import choose, letter_costs
from firstmove.oski.position import board_with
from firstmove.oski.rules import WORD_BANS, OskiRules
from firstmove.oski.trails import STEP_ROOM, Board
from firstmove.oski.vocabularies import Seat


def answer(
    lexicon: Lexicon,
    rules: OskiRules,
    seat: Seat,
    letters: str,
    played: Sequence[str],
    seed: int = 0,
    game: int = 0,
) -> tuple[hexagon.Choice | None, bool]:
    """Its play, if it has one, and whether it looked as far as it aims to.

    Every word of `played` must be in the lexicon. Ties go as in that game of that seed.
    """
    player, known = seat
    depth = player.depth_with(letters.count(hexagon.EMPTY))
    if depth > 1:
        stream = _stream_after(seed, game, len(played))
        found = Analyst(lexicon, rules).appraise(
            letters, played, depth, player.max_nodes, only=known, stream=stream
        )
        return found.best, found.plies == depth
    board = board_with(lexicon, rules, letters)
    numbers = np.array([lexicon.number(word) for word in played], np.int64)
    costs = letter_costs(player.name, lexicon, rules, known)
    ties = np.empty(STEP_ROOM * (board.state[0]["plays"] + 1), np.int64)
    stream, ban = _stream_after(seed, game, len(played) - 1), WORD_BANS.index(rules.word_ban)
    key = _longest(board, lexicon.trie, ban, numbers, costs, ties, np.uint64(stream), known)
    return choice_of(key, lexicon), True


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
