"""Views of OpenSpiel's best-known games in a player's words, read from its terse texts.

Each keeps all that the information-state string says, so the situations are OpenSpiel's own.
"""

import re
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from firstmove.games.outcomes import SEATS

RANKS = ("seven", "eight", "nine", "ten", "jack", "queen", "king")
SUITS = ("hearts", "spades")
KUHN_BETS = {"p": "pass", "b": "bet"}
LEDUC_BETS = {"0": "fold", "1": "call", "2": "raise"}

Options = dict[str, Any]


class KuhnView(NamedTuple):
    """A seat's card, and the bets so far."""

    card: str | None
    bets: tuple[str, ...]


class LeducView(NamedTuple):
    """A seat's card, the public card, and the bets so far, with "deal" between the two rounds."""

    card: str | None
    public_card: str | None
    bets: tuple[str, ...]


class LiarsDiceView(NamedTuple):
    """A seat's dice, and the bids so far."""

    dice: tuple[int, ...]
    bids: tuple[str, ...]


class GoofspielView(NamedTuple):
    """The prizes turned up so far, the latest being on offer, and every seat's hand and points."""

    prizes: tuple[int, ...]
    hands: tuple[tuple[int, ...], ...]
    points: tuple[int, ...]


class SealedGoofspielView(NamedTuple):
    """The same where bids stay secret: a seat knows its own, and who won each prize."""

    prizes: tuple[int, ...]
    hand: tuple[int, ...]
    bids: tuple[int, ...]
    winners: tuple[str, ...]
    points: tuple[int, ...]


def _rank(index: int, options: Options) -> str:
    """Both pokers have one rank more than they have players. We call the highest the king."""
    return RANKS[index - int(options["players"]) - 1]


def _leduc_card(number: int, options: Options) -> str:
    if options["suit_isomorphism"]:
        return _rank(number, options)
    return f"{_rank(number // 2, options)} of {SUITS[number % 2]}"


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))


def _kuhn(text: str, options: Options) -> KuhnView:
    """From a text such as `1pb`."""
    card = _rank(int(text[0]), options) if text else None
    return KuhnView(card, tuple(KUHN_BETS[letter] for letter in text[1:]))


def _leduc(text: str, options: Options) -> LeducView:
    """From a text such as `[Private: 3][Public: 0][Round1: 1 2 1][Round2: ]`."""
    parts = dict(re.findall(r"\[(\w+): ([^\]]*)\]", text))

    def card(part: str) -> str | None:
        number = int(parts.get(part, -1))
        return _leduc_card(number, options) if number >= 0 else None  # or it is yet to be dealt

    def bets(part: str) -> tuple[str, ...]:
        return tuple(LEDUC_BETS[action] for action in parts[part].split())

    public_card = card("Public")
    second_round = ("deal", *bets("Round2")) if public_card else ()
    return LeducView(card("Private"), public_card, bets("Round1") + second_round)


def _liars_dice(text: str, options: Options) -> Hashable:
    """From a text such as `46 1-1 2-6`, in which a die that is yet to be rolled is -1."""
    if options["dice_sides"] > 9:  # its digits could be parted in more than one way
        return text
    dice, *bids = text.split(" ")
    return LiarsDiceView(tuple(map(int, dice.replace("-1", ""))), tuple(bids))


def _goofspiel(text: str, options: Options) -> GoofspielView | SealedGoofspielView:
    """From lines such as `P0 hand: 1 3`."""
    lines = {name: _numbers(rest) for name, rest in re.findall(r"(.+):(.*)", text)}
    prizes, points = lines["Point card sequence"], lines["Points"]
    hands = tuple(cards for name, cards in lines.items() if name.endswith("hand"))
    if not options["imp_info"]:
        return GoofspielView(prizes, hands, points)
    (actions,) = (cards for name, cards in lines.items() if name.endswith("action sequence"))
    bids = tuple(action + 1 for action in actions)
    winners = tuple(SEATS[seat] if seat >= 0 else "neither" for seat in lines["Win sequence"])
    return SealedGoofspielView(prizes, hands[0], bids, winners, points)


READERS: dict[str, Callable[[str, Options], Hashable]] = {
    "goofspiel": _goofspiel,
    "kuhn_poker": _kuhn,
    "leduc_poker": _leduc,
    "liars_dice": _liars_dice,
}

# The cards that chance deals, under the names that the views give them.
CARDS: dict[str, Callable[[int, Options], str]] = {"kuhn_poker": _rank, "leduc_poker": _leduc_card}
