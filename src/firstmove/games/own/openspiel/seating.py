"""How one of OpenSpiel's games is seated and scored: its players in order, and whole scores."""

import math
import random
from fractions import Fraction
from typing import Any, NamedTuple

from firstmove.basics.fields import BadKeyError
from firstmove.games.own.code import CodeError
from firstmove.games.own.openspiel.library import KEY, refusing_errors
from firstmove.games.own.referee import MAX_SCORE

SAMPLED_GAMES, SAMPLED_PLIES = 1_000, 5_000  # sampling stops at whichever comes first
LARGEST_SCALE = 10_000
ROUNDING = 1e-6  # a scaled return as near as this to a whole number is that number


class Seating(NamedTuple):
    """Which of OpenSpiel's players has each seat, and what makes their returns whole numbers."""

    players: tuple[int, ...]  # by seat
    scale: int

    def scores(self, state: Any) -> list[int]:
        """The returns of a finished game, by seat and times the scale."""
        returns = state.returns()
        scores = []
        for player in self.players:
            scaled = returns[player] * self.scale
            whole = round(scaled)
            if abs(scaled - whole) > ROUNDING:
                raise CodeError(
                    f"{KEY}: {state.get_game()} can end with the returns {returns}, which are "
                    "finer than any in a sample of its games. Scores must be whole numbers, so "
                    "choose settings that give whole returns."
                )
            scores.append(whole)
        return scores

    def describe(self, game: Any) -> str:
        """The rules' text: the game's name, and what a reader of its results must know."""
        sort = game.get_type()
        times = f" times {self.scale:,}, which makes them whole" if self.scale > 1 else ""
        sentences = [f"OpenSpiel's {sort.long_name}.", f"The scores are its returns{times}."]
        if self.players[0]:
            sentences.append(f"First is its player {self.players[0]}, who moves first.")
        if len(self.players) > 1 and sort.utility.name == "IDENTICAL":
            sentences.append("Its players all get the same score, so every game is a draw.")
        elif len(self.players) == 2 and sort.utility.name == "GENERAL_SUM":
            sentences.append("Here each side plays to beat the other, and not for its own return.")
        elif len(self.players) > 2:
            sentences.append("A tie for the top score is a draw, even between partners.")
        return " ".join(sentences)


def seating_of(game: Any) -> Seating:
    """A game's seating, from some seeded random games, since OpenSpiel does not state it."""
    short = game.get_type().short_name
    with refusing_errors(f"{short} cannot be played by its list of legal moves: "):
        openers, returns = _sample(game)
    count = game.num_players()
    first = openers.pop() if len(openers) == 1 else 0
    players = tuple((first + seat) % count for seat in range(count))
    return Seating(players, _scale(short, returns))


def _sample(game: Any) -> tuple[set[int], set[float]]:
    """The players who chose first, and the returns met. A rare roll is as likely as any other."""
    chooser = random.Random(0)
    # Rewards along the way count too, since a shorter game could have ended on any of them.
    has_rewards = game.get_type().reward_model.name == "REWARDS"
    openers, returns = set(), {0.0}
    plies = 0
    for _ in range(SAMPLED_GAMES):
        state = game.new_initial_state()
        has_opened = False
        while not state.is_terminal() and plies < SAMPLED_PLIES:
            plies += 1
            if not has_opened and not state.is_chance_node():
                has_opened = True
                openers.add(max(state.current_player(), 0))
            if state.is_simultaneous_node():
                lists = map(state.legal_actions, range(game.num_players()))
                state.apply_actions([chooser.choice(actions or [0]) for actions in lists])
            else:
                state.apply_action(chooser.choice(state.legal_actions()))
            if state.is_terminal() or (has_rewards and not state.is_chance_node()):
                returns.update(state.returns())
        if plies == SAMPLED_PLIES:
            break
    return openers, returns


def _scale(short: str, returns: set[float]) -> int:
    """The least number that makes all these returns whole."""
    simple = (Fraction(value).limit_denominator(LARGEST_SCALE) for value in returns)
    scale = math.lcm(*(fraction.denominator for fraction in simple))
    is_whole = scale <= LARGEST_SCALE and all(
        abs(value * scale - round(value * scale)) <= ROUNDING for value in returns
    )
    if not is_whole or max(map(abs, returns)) * scale > MAX_SCORE:
        raise BadKeyError(
            KEY,
            f"scores must be whole numbers up to {MAX_SCORE:,}, and the returns of {short} "
            "cannot be scaled to those.",
        )
    return scale
