"""Advice on OSKI positions and games, within a budget that a page can wait for."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from firstmove.basics.errors import UserError
from firstmove.oski.analysis import Analyst
from firstmove.oski.hexagon import Choice
from firstmove.oski.position import check_position, legal_plays, unlisted_note
from firstmove.oski.review import Advice, advise, weigh
from firstmove.oski.rules import OskiRules
from firstmove.oski.transcript import Transcript
from firstmove.play.efforts import Effort
from firstmove.play.word_lists import Words

USUAL_PLIES = OskiRules().plies


class Ranking(NamedTuple):
    advice: Advice | None  # None if there is no play
    plays: list[tuple[Choice, int | None]]  # each with its gain, or None if that is open
    doubt: str


@lru_cache(maxsize=32)
def comments(
    game: Transcript, words: Words, effort: Effort
) -> list[tuple[Advice, int | None] | None]:
    """For each ply but a pass: the best play, and what the one made cost against it."""
    lexicon = words.load()
    if stranger := next((word for word in game.words if word not in lexicon), None):
        raise UserError(f"{stranger} is not in this word list, so the game cannot be reviewed.")
    analyst, judge = Analyst(lexicon, game.rules), effort.judge(USUAL_PLIES / game.rules.plies)
    return [
        play and weigh(analyst, judge, play, game.steps[ply].board, game.until(ply).words)
        for ply, play in enumerate(game.plays)
    ]


def has_play(game: Transcript, words: Words) -> bool:
    analyst = Analyst(words.load(), game.rules)
    return analyst.appraise(game.board, game.words, depth=1, max_nodes=1_000).best is not None


@lru_cache(maxsize=32)
def ranking(
    board: str, played: Sequence[str], words: Words, rules: OskiRules, effort: Effort
) -> Ranking:
    """The best play first. The longest of the others are valued too, and the rest are open."""
    lexicon, judge = words.load(), effort.judge(USUAL_PLIES / 2)
    check_position(lexicon, rules, board, played)
    legal = [Choice(*play[:3]) for play in legal_plays(lexicon, rules, board, played)]
    analyst = Analyst(lexicon, rules)
    if not (advice := advise(analyst, judge, board, played)):
        return Ranking(None, [], unlisted_note(board, played))
    others = sorted(set(legal) - {advice.best}, key=lambda play: (-len(play.word), play))
    gains: dict[Choice, int | None] = dict.fromkeys(others)
    nodes = judge.max_nodes
    for play in others[: effort.plays * USUAL_PLIES // rules.plies]:
        if nodes > 0:
            gains[play], used = analyst.gain_of(play, board, played, advice.plies, nodes)
            nodes -= used
    ranked = sorted(gains.items(), key=lambda each: (each[1] is None, -(each[1] or 0)))
    return Ranking(advice, [(advice.best, advice.gain), *ranked], unlisted_note(board, played))
