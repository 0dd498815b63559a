"""A person's game of OSKI against one of our players."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from firstmove.kinds.oski_contest import OskiContest
from firstmove.oski.hexagon import Choice
from firstmove.oski.lexicon import Lexicon
from firstmove.oski.lineup import NAMES, OskiPlayer, read_player
from firstmove.oski.opponent import answer
from firstmove.oski.rules import OskiRules
from firstmove.oski.transcript import Transcript
from firstmove.oski.vocabularies import Seat, seat_players
from firstmove.play.word_lists import Words
from firstmove.store.results import Result
from firstmove.tables.arms import runs

MOST_NODES = 300_000  # for one play
HELPER = OskiPlayer(name="look-ahead", endgame=4, max_nodes=MOST_NODES)
HELPER_NAME = str(HELPER.model_copy(update={"max_nodes": OskiPlayer().max_nodes}))
STRONGEST = OskiPlayer(name="look-ahead", depth=4, endgame=5)


def opponents(results: Sequence[Result]) -> dict[str, OskiPlayer]:
    """The standard players, and every one that these results have, the weakest first."""
    found = {*map(read_player, NAMES), STRONGEST}
    found.update(player for run in runs(results, OskiContest) for player in run.parameters.line_up)
    ranked = sorted(found, key=lambda it: (it.knows_all, it.plies_seen, it.endgame, str(it)))
    return {str(player): player for player in ranked}


@dataclass(frozen=True)
class Match:
    """The words, and the opponent with those that it knows. The person knows the whole list."""

    lexicon: Lexicon
    opponent: Seat
    yours: Seat

    def __contains__(self, word: object) -> bool:
        number = self.lexicon.number(str(word))
        return number is not None and bool(self.yours.known[number])

    def new_game(self, rules: OskiRules, seed: int) -> Transcript:
        opener = random.Random(seed).choice(self.lexicon.trie.openers.tolist())
        return Transcript(rules, self.lexicon.word(opener))

    def _can_play(self, game: Transcript) -> bool:
        return answer(self.lexicon, game.rules, self.yours, game.board, game.words)[0] is not None

    def hint(self, game: Transcript) -> Choice | None:
        """What look-ahead 2 would play in your place."""
        helper = self.yours._replace(player=HELPER)
        return answer(self.lexicon, game.rules, helper, game.board, game.words)[0]

    def until_your_turn(self, game: Transcript, your_seat: int) -> tuple[Transcript, bool]:
        """With its plays and any forced passes made; and whether it saw as far as it aims to."""
        saw_all = True
        while not game.is_ended:
            if game.seat_to_move != your_seat:
                play, saw = answer(self.lexicon, game.rules, self.opponent, game.board, game.words)
                game, saw_all = game.after(play), saw_all and saw
            elif self._can_play(game):
                break
            else:
                game = game.after(None)
        return game, saw_all


@lru_cache(maxsize=4)
def match_with(player: OskiPlayer, words: Words, own: Words | None = None) -> Match:
    """`own` is the opponent's list, if it has one."""
    player = player.model_copy(update={"max_nodes": min(player.max_nodes, MOST_NODES)})
    lists = {0: own.path} if own else {}
    lexicon, (opponent, yours) = seat_players(
        [player, OskiPlayer()], words.path, words.longest, lists, skip_names=words.skip_names
    )
    return Match(lexicon, opponent, yours)
