"""OpenSpiel's games with hidden information or simultaneous moves, as games with a `view`."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from firstmove.games.outcomes import SEATS
from firstmove.games.own.game import CHANCE, Game
from firstmove.games.own.openspiel.face_up import distinct_names
from firstmove.games.own.openspiel.library import is_all_public
from firstmove.games.own.openspiel.seating import seating_of
from firstmove.games.own.openspiel.views import CARDS, READERS

ALL_AT_ONCE, NOBODY = -2, -4  # what OpenSpiel gives for the player to move. Its chance is ours
NO_ACTION = 0  # what it expects from a player who has no move when all move at once
KEPT_VIEWS = 2**16
# Some games begin each move's name with its player, as in "[P0]Bid: 3".
PLAYER_PREFIX = re.compile(r"^(\[P\d\]|Pl?\d: |p\d:|Player:? \d (Action: )?|player=\d move=)")

# By player, what it has learnt since its last turn: the actions if they are public, and otherwise
# its observations. It is empty in a game whose information states say all that.
News = tuple[tuple[Any, ...], ...]


@dataclass(slots=True, unsafe_hash=True)  # it is never changed, and a frozen one is slower to make
class History:
    """A position, which is told from every other by the actions that led to it."""

    actions: tuple[int, ...]
    state: Any = field(compare=False, repr=False)
    player: int = field(compare=False, repr=False)
    # When all move at once: the actions of the players before this one. `state` lacks them.
    sealed: tuple[int, ...] = field(compare=False, repr=False)
    news: News = field(compare=False, repr=False)


class PublicView(NamedTuple):
    """What a seat sees where only the moves being made at once are hidden.

    OpenSpiel's text may leave out something that is public, such as the score. The actions carried
    out since the seat's last turn make up for that.
    """

    observation: str
    last_actions: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Observation:
    """What a seat sees now. It also knows what it saw while it waited, which is not printed."""

    observation: str
    meanwhile: tuple[str, ...] = field(repr=False)

    def __str__(self) -> str:
        return self.observation


class HiddenOpenSpielGame(Game):
    """One of OpenSpiel's games that hides something. Moves made at once are sealed, in turn."""

    def __init__(self, game: Any) -> None:
        sort = game.get_type()
        self._game = game
        self.seating = seating_of(game)
        self.__doc__ = self.seating.describe(game)
        vars(self)["seats"] = game.num_players()
        self._seat_of = {player: seat for seat, player in enumerate(self.seating.players)}
        self._is_one_shot = sort.information.name == "ONE_SHOT"
        self._is_all_public = is_all_public(game)
        self._has_information_states = sort.provides_information_state_string
        self._has_observations = sort.provides_observation_string
        self._card_name = CARDS.get(sort.short_name)
        self._options = game.get_parameters()
        self._read = None
        if sort.short_name in READERS:
            reader = READERS[sort.short_name]
            self._read = lru_cache(KEPT_VIEWS)(lambda text: reader(text, self._options))
        # The latest position whose moves were named, and those names.
        self._named: tuple[History | None, dict[int, str]] = None, {}

    def start(self) -> History:
        needs_news = not self._read and (self._is_all_public or not self._has_information_states)
        news = tuple(() for _ in range(self.seats)) if needs_news else ()
        return self._arrived((), self._game.new_initial_state(), news)

    def turn(self, position: History) -> int:
        return self._seat_of.get(position.player, CHANCE)

    def moves(self, position: History) -> Any:
        if position.player != CHANCE:
            return position.state.legal_actions(position.player)
        outcomes = position.state.chance_outcomes()
        if len({chance for _, chance in outcomes}) == 1:
            return [action for action, _ in outcomes]  # which spares the referee its fractions
        chances: Counter[int] = Counter()
        for action, chance in outcomes:
            chances[action] += chance
        return +chances  # without those that cannot happen

    def play(self, position: History, move: int) -> History:
        state, news = position.state, position.news
        actions = (*position.actions, move)
        if not state.is_simultaneous_node():
            if news:
                news = self._news_after(position, [position.player], (move,))
            return self._arrived(actions, state.child(move), news)
        sealed = self._past_idle_players(state, (*position.sealed, move))
        if len(sealed) < self.seats:
            return History(actions, state, len(sealed), sealed, news)
        if news:
            movers = [player for player in range(self.seats) if state.legal_actions(player)]
            news = self._news_after(position, movers, sealed)
        following = state.clone()
        following.apply_actions(sealed)
        return self._arrived(actions, following, news)

    def _arrived(self, actions: tuple[int, ...], state: Any, news: News) -> History:
        """The position at a new state, where nobody has yet sealed a move."""
        player = state.current_player()
        if player != ALL_AT_ONCE:
            return History(actions, state, player, (), news)
        sealed = self._past_idle_players(state, ())
        return History(actions, state, len(sealed), sealed, news)

    def _past_idle_players(self, state: Any, sealed: tuple[int, ...]) -> tuple[int, ...]:
        """The sealed actions, with one filled in for each next player who has no move."""
        while len(sealed) < self.seats and not state.legal_actions(len(sealed)):
            sealed = (*sealed, NO_ACTION)
        return sealed

    def _news_after(self, position: History, movers: list[int], actions: tuple[int, ...]) -> News:
        """Each player's news once some have acted. Theirs start afresh, as a seat has a memory."""
        news = []
        for player, earlier in enumerate(position.news):
            kept = () if player in movers else earlier
            if self._is_all_public:
                kept += actions
            elif player not in movers and position.player != CHANCE:
                kept += (position.state.observation_string(player),)
            news.append(kept)
        return tuple(news)

    def scores(self, position: History) -> Sequence[int] | None:
        return self.seating.scores(position.state) if position.player == NOBODY else None

    def view(self, position: History, seat: int) -> Hashable:
        """What a seat knows. It comes from the state, which holds no sealed move."""
        state, player = position.state, self.seating.players[seat]
        if self._read:
            return self._read(state.information_state_string(player))
        if self._is_one_shot:
            return ()
        if self._is_all_public:
            text = state.observation_string(player) if self._has_observations else str(state)
            return PublicView(text.rstrip(), position.news[player])
        if self._has_information_states:
            return str(state.information_state_string(player))
        return Observation(state.observation_string(player).rstrip(), position.news[player])

    def show(self, position: History) -> str:
        """The whole position. Where we have words for the views, it is those side by side."""
        views: list[Any] = []
        if self._read and position.actions:
            views = [self.view(position, seat) for seat in range(self.seats)]
        if not views or isinstance(views[0], str):
            return str(position.state)
        lines = []
        for name, values in zip(views[0]._fields, zip(*views, strict=True), strict=True):
            label = name.replace("_", " ")
            if len(set(values)) > 1 or name in ("card", "dice", "hand"):
                owned = zip(SEATS, values, strict=False)
                lines += [f"{seat}'s {label}: {_listed(value)}" for seat, value in owned]
            elif values[0]:
                lines.append(f"{label}: {_listed(values[0])}")
        return "\n".join(lines)

    def move_name(self, position: History, move: int) -> str:
        """OpenSpiel's text for a move, with its number too if another move reads the same."""
        if self._card_name and position.player == CHANCE:
            return self._card_name(move, self._options)
        named, names = self._named
        if named is not position:
            state, player = position.state, position.player
            texts = {each: state.action_to_string(player, each) for each in self.moves(position)}
            if player != CHANCE:
                texts = {each: PLAYER_PREFIX.sub("", text) for each, text in texts.items()}
            names = distinct_names(texts)
            self._named = position, names
        return names[move]


def _listed(value: Any) -> str:
    """A part of a view, as it is drawn."""
    parts = value if isinstance(value, tuple) else [value or ""]
    return ", ".join(map(str, parts)) or "none"
