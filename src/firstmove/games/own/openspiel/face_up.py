"""OpenSpiel's games in which players take turns and nothing is hidden, behind the five methods."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from firstmove.games.own.game import CHANCE, Game
from firstmove.games.own.openspiel.seating import seating_of


def _nothing(state: Any) -> tuple[int, ...]:
    return ()


def _choices_made(state: Any) -> tuple[int, ...]:
    return (sum(step.player >= 0 for step in state.full_history()),)


def _move_so_far(state: Any) -> tuple[int, ...]:
    """An amazon is chosen, moves and shoots, in three actions."""
    history = state.history()
    return tuple(history[len(history) - len(history) % 3 :])


def _whole_history(state: Any) -> tuple[int, ...]:
    return tuple(state.history())


# What a game's future depends on besides its printed board, by its source in OpenSpiel 2.0. In any
# other game, two states are one position only if the same moves led to them.
UNPRINTED: dict[str, Callable[[Any], tuple[int, ...]]] = {
    "amazons": _move_so_far,
    "breakthrough": _nothing,
    "clobber": _nothing,
    "connect_four": _nothing,
    "dots_and_boxes": _nothing,
    "gomoku": _nothing,
    "havannah": _nothing,
    "hex": _nothing,
    "mancala": _nothing,
    "mnk": _nothing,
    "nim": _nothing,
    "nine_mens_morris": _nothing,
    "othello": _nothing,
    "pentago": _nothing,
    "pig": _choices_made,  # it is a draw at its horizon
    "quoridor": lambda state: (state.move_number(),),  # likewise
    "tic_tac_toe": _nothing,
    "ultimate_tic_tac_toe": _nothing,
    "y": _nothing,
}


@dataclass(frozen=True, slots=True)
class State:
    """One of OpenSpiel's states, with what tells it from every other."""

    text: str
    seat: int
    actions: tuple[int, ...] = field(repr=False)
    unprinted: tuple[int, ...] = field(repr=False)
    state: Any = field(compare=False, repr=False)


def _first_to_choose(state: Any, rolls: int = 2) -> set[int]:
    """The players who may make the first move, after any opening rolls."""
    if not state.is_chance_node():
        return {int(state.current_player())}
    if not rolls:
        return {0, 1}
    rolled = (state.child(action) for action, _ in state.chance_outcomes())
    return set().union(*(_first_to_choose(child, rolls - 1) for child in rolled))


class OpenSpielGame(Game):
    """The five methods of one of OpenSpiel's games."""

    def __init__(self, game: Any) -> None:
        self._game = game
        self._unprinted = UNPRINTED.get(game.get_type().short_name, _whole_history)
        vars(self)["seats"] = game.num_players()
        self.seating = None if self.seats == 2 else seating_of(game)
        if self.seating:
            self.__doc__ = self.seating.describe(game)
            self._players = self.seating.players  # by seat
        else:
            self.__doc__ = f"OpenSpiel's {game.get_type().long_name}."
            # In its chess, player 1 moves first.
            is_swapped = _first_to_choose(game.new_initial_state()) == {1}
            self._players = (1, 0) if is_swapped else (0, 1)
        # The latest position whose moves were named, and those names.
        self._named: tuple[State | None, dict[int, str]] = None, {}
        self._has_points = self._game.max_utility() > 1

    def _wrapped(self, state: Any) -> State:
        player = int(state.current_player())
        seat = self._players.index(player) if player >= 0 else player
        return State(str(state), seat, tuple(state.legal_actions()), self._unprinted(state), state)

    def start(self) -> State:
        return self._wrapped(self._game.new_initial_state())

    def turn(self, position: State) -> int:
        return CHANCE if position.state.is_chance_node() else position.seat

    def moves(self, position: State) -> Any:
        if position.state.is_chance_node():
            return {action: chance for action, chance in position.state.chance_outcomes() if chance}
        return list(position.actions)

    def play(self, position: State, move: int) -> State:
        return self._wrapped(position.state.child(move))

    def scores(self, position: State) -> Sequence[int] | None:
        """Its returns. But for two seats they count only if they are points; else a win is one."""
        if not position.state.is_terminal():
            return None
        if self.seating:
            return self.seating.scores(position.state)
        first, second = (position.state.returns()[player] for player in self._players)
        if not self._has_points or first % 1 or second % 1:
            return first > second, second > first
        if first == -second:  # each is then that side's lead, and not a score of its own
            return max(int(first), 0), max(int(second), 0)
        return int(first), int(second)

    def show(self, position: State) -> str:
        return position.text

    def move_name(self, position: State, move: int) -> str:
        """OpenSpiel's text for a move, with its number too if another move reads the same."""
        named, names = self._named
        if named is not position:
            text_of = position.state.action_to_string
            names = distinct_names({action: str(text_of(action)) for action in position.actions})
            self._named = position, names
        return names[move]


def distinct_names(names: dict[int, str]) -> dict[int, str]:
    """Names by action, with the action's number added to any that read the same."""
    counts = Counter(names.values())
    return {
        action: name if counts[name] == 1 else f"{name} #{action}" for action, name in names.items()
    }
