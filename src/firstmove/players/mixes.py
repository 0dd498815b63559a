"""Writes down how often a player makes each choice in a game with a view.

Our own players mostly say so themselves. A bot's draws are followed down every branch. What is
left, such as a search, is sampled in each situation.
"""

import random
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple, NoReturn

import numpy as np

from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import UserError
from firstmove.games.base import Rules
from firstmove.games.own.code import CodeError
from firstmove.games.own.referee import MAX_PLIES, brief
from firstmove.hidden.mixed import MixedStrategy
from firstmove.hidden.places import SituationFinder
from firstmove.hidden.tree import NO_CHOICE, GameTree
from firstmove.jit.compile import Array
from firstmove.players.base import PYTHON_COST, Bot, Player, PythonPlayer
from firstmove.players.branching import exact_chances, whole_weights
from firstmove.players.steady_bot import LEAST_REPEATS, MOST_REPEATS, global_generators
from firstmove.players.turns import Playthrough, PythonChooser

BATCHES = 10  # of independent samples, whose spread gives an interval
# Unless `samples` is given, each situation gets as many as the budget allows, within these.
LEAST_SAMPLES = 100
USUAL_SAMPLES = 20_000
# In the units of `Player.cost`, in which asking a bot once costs 20,000.
SAMPLING_BUDGET = 10**10
MOST_SAMPLING = 2 * 10**11
SMALL_WEIGHT = 2**48  # up to this, weights and their sums fit in 64 bits
TRY_A_MATCH = "A match estimates how good any player is: use kind: match."


class Sampling(NamedTuple):
    """How to sample a player where its chances cannot be worked out."""

    samples: int | None  # in each situation; None to go by the budget
    seed: int


class PlayersMix(NamedTuple):
    """How a player plays in some seats, errors and all. What it has for other seats is filler."""

    strategy: MixedStrategy  # from all the samples, where there are any
    batches: Sequence[MixedStrategy] = ()  # the same from each batch alone; none if it is exact
    sampled: int = 0  # situations
    samples: int = 0  # in each of them


def mix_of(
    player: Player, rules: Rules, tree: GameTree, seats: Collection[int], sampling: Sampling | None
) -> PlayersMix:
    """Gives a player's mix. With no `sampling`, a mix that would need it is refused."""
    known = player.mixed_strategy(rules)
    if known is not None:
        return PlayersMix(_with_errors(tree, known.weights, player.error_fraction))
    return _Interview(player, rules, tree, seats, sampling).mix()


def _with_errors(tree: GameTree, weights: Array, rate: Fraction) -> MixedStrategy:
    """Spreads that share of each situation's weight evenly over its moves."""
    if rate and tree.situations:
        weights = weights.astype(object)
        counts = np.diff(tree.choices_from)
        totals = np.repeat(np.add.reduceat(weights, tree.choices_from[:-1]), counts)
        errors, out_of = rate.as_integer_ratio()
        weights = weights * (out_of - errors) * np.repeat(counts, counts) + errors * totals
    is_small = weights.max(initial=0) <= SMALL_WEIGHT
    return MixedStrategy(weights.astype(np.int64 if is_small else object))


class _Interview:
    """Asks a player about each situation that its own play can lead to, and about no other."""

    def __init__(
        self,
        player: Player,
        rules: Rules,
        tree: GameTree,
        seats: Collection[int],
        sampling: Sampling | None,
    ) -> None:
        self._player = player
        self._rules = rules
        self._tree = tree
        self._sampling = sampling
        self._finder = SituationFinder(rules.referee(), tree)
        self._bot = _BotsAnswers(player, rules) if isinstance(player, Bot) else None
        self._situations = np.flatnonzero(np.isin(tree.situation_seats, list(seats)))

    def mix(self) -> PlayersMix:
        tree, rate = self._tree, self._player.error_fraction
        weights = np.ones(tree.choices, object)
        is_made = np.zeros(tree.choices + 1, bool)
        is_made[NO_CHOICE] = True
        tallies: list[tuple[slice, Array]] = []  # a situation's choices, and [batch, move]
        report = watcher().report
        for done, situation in enumerate(self._situations.tolist()):
            if not is_made[tree.situation_after[situation]]:
                continue
            report(partial("Asking the player: {:,} situations so far.".format, done))
            choices = slice(*tree.choices_from[situation : situation + 2].tolist())
            found = [1] if choices.stop - choices.start == 1 else self._exact_weights(situation)
            if found is None:
                tally = self._tally(situation)
                tallies.append((choices, tally))
                found = tally.sum(axis=0).tolist()
            weights[choices] = found
            is_made[choices] = [bool(weight or rate) for weight in found]
        if self._bot:
            self._bot.check_is_steady()
        strategy = _with_errors(tree, weights, rate)
        if not tallies:
            return PlayersMix(strategy)
        batches = []
        for batch in range(BATCHES):
            for choices, tally in tallies:
                weights[choices] = tally[batch].tolist()
            batches.append(_with_errors(tree, weights, rate))
        return PlayersMix(strategy, batches, len(tallies), self._samples)

    def _exact_weights(self, situation: int) -> list[int] | None:
        if not self._bot:
            return None
        turn = self._finder.turn_in(situation)
        return self._bot.weights(turn.view, turn.status.moves)

    @cached_property
    def _samples(self) -> int:
        """How many samples a situation gets, which is a whole number of batches."""
        assert self._sampling
        samples = self._sampling.samples
        if samples is None:
            with_a_choice = int((np.diff(self._tree.choices_from)[self._situations] > 1).sum())
            cost = with_a_choice * self._player.cost(self._rules)
            if not isinstance(self._player, PythonPlayer):
                cost *= PYTHON_COST  # it is asked in Python
            if LEAST_SAMPLES * cost > MOST_SAMPLING:
                raise UserError(
                    f"{self._player} would have to be sampled in up to {with_a_choice:,} "
                    f"situations of {self._rules}, which is slow. To go ahead, give samples, such "
                    f"as {LEAST_SAMPLES}. {TRY_A_MATCH}"
                )
            samples = min(max(SAMPLING_BUDGET // cost, LEAST_SAMPLES), USUAL_SAMPLES)
        return -(-samples // BATCHES) * BATCHES

    @cached_property
    def _choose(self) -> PythonChooser:
        return self._player.python_chooser(self._rules)

    def _tally(self, situation: int) -> Array:
        """Counts its moves by batch. No two situations share samples, which would bias products."""
        turn = self._finder.turn_in(situation)
        moves = turn.status.moves
        if not self._sampling:
            who = f"{self._bot.place}: choose" if self._bot else self._player
            raise UserError(
                f"{who} draws in a way that cannot be followed exactly, with the view "
                f"{brief(turn.view)}. So it has no exact best response: seat perfect or mcts, "
                "or have grade estimate one."
            )
        rng = random.Random(f"{self._sampling.seed} {situation}")
        if self._bot:
            made = [self._bot.ask(turn.view, moves, rng) for _ in range(self._samples)]
        else:
            path = self._finder.moves_to(situation)
            made = [self._players_move(path, rng) for _ in range(self._samples)]
        batches = np.reshape(made, (BATCHES, -1))
        return np.array([np.bincount(batch, minlength=len(moves)) for batch in batches])

    def _players_move(self, path: Sequence[int], rng: random.Random) -> int:
        """Asks one of our players in a new game, which has gone along this path."""
        game = Playthrough(self._rules.referee(), rng.getrandbits(32), 0, MAX_PLIES)
        for index in path:
            game.make(index)
        return rng.choice(self._choose(game) or range(len(game.status.moves)))


class _BotsAnswers:
    """A bot's chances for each view. It knows nothing else, so each view is worked out once."""

    def __init__(self, bot: Bot, rules: Rules) -> None:
        self.place = bot.place
        self.ask = bot.view_asker(rules)
        self._weights: dict[tuple[Any, tuple[Any, ...]], list[int] | None] = {}
        self._generators = global_generators()

    def weights(self, view: Any, moves: Sequence[Any]) -> list[int] | None:
        """Gives each move's weight, or None if the bot's draws cannot be followed."""
        key = view, tuple(moves)
        if key not in self._weights:
            chances = exact_chances(lambda rng: self.ask(view, moves, rng))
            self._weights[key] = None
            if chances:
                by_move = [chances.get(index, Fraction()) for index in range(len(moves))]
                self._weights[key] = whole_weights(by_move)
        return self._weights[key]

    def check_is_steady(self) -> None:
        """Asks it twice with each of some seeds, which shows up most bots that keep a state."""
        asked = list(self._weights.items())
        if not asked:
            return
        seeds = range(min(max(len(asked), LEAST_REPEATS), MOST_REPEATS))
        answers: dict[int, int] = {}
        for seed in [*seeds, *random.Random(0).sample(seeds, len(seeds))]:
            (view, moves), weights = asked[seed % len(asked)]
            rng = random.Random(seed)
            move = self.ask(view, moves, rng)
            if vars(rng).keys() - {"gauss_next"}:
                self._refuse("choose keeps notes on its rng, so its move depends on the past.")
            if answers.setdefault(seed, move) != move or (weights and not weights[move]):
                self._check_global_generators()
                self._refuse(
                    f"choose gave different moves for the view {brief(view)} with the same draws. "
                    "It keeps a state between calls, or draws random numbers of its own."
                )
        self._check_global_generators()

    def _check_global_generators(self) -> None:
        if global_generators() != self._generators:
            self._refuse("choose draws from the global random generator. Draw from rng instead.")

    def _refuse(self, fault: str) -> NoReturn:
        raise CodeError(
            f"{self.place}: {fault} A best response needs a bot whose move depends only on its "
            f"view and its rng. {TRY_A_MATCH}"
        )
