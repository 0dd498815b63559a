from typing import NamedTuple

import firstmove


class Table(NamedTuple):
    cards: tuple = ()  # first's, second's, and then the one on the table
    rounds: tuple = ((),)  # the moves of each round of betting
    stakes: tuple = (1, 1)


class Leduc(firstmove.Game):
    """Two rounds of betting, of 2 and 4 chips, with a card turned up between. A pair wins."""

    ranks: int = 3
    raises: int = 2
    suits_differ: bool = True  # as in OpenSpiel, where it gives 936 situations

    def start(self):
        return Table()

    def is_closed(self, moves):
        return len(moves) > 1 and moves[-1] == "call"

    def turn(self, position):
        if len(position.cards) < 2 or self.is_closed(position.rounds[-1]):
            return firstmove.CHANCE
        return len(position.rounds[-1]) % 2

    def moves(self, position):
        if self.turn(position) == firstmove.CHANCE:
            return [card for card in range(2 * self.ranks) if card not in position.cards]
        moves = ["call"] if position.stakes[0] == position.stakes[1] else ["call", "fold"]
        return [*moves, "raise"] if position.rounds[-1].count("raise") < self.raises else moves

    def play(self, position, move):
        cards, rounds, stakes = position
        seat = self.turn(position)
        if seat == firstmove.CHANCE:
            return Table((*cards, move), (*rounds, ()) if len(cards) == 2 else rounds, stakes)
        staked = list(stakes)
        if move != "fold":
            staked[seat] = max(stakes) + (2 * len(rounds) if move == "raise" else 0)
        return Table(cards, (*rounds[:-1], (*rounds[-1], move)), tuple(staked))

    def scores(self, position):
        cards, rounds, stakes = position
        if "fold" in rounds[-1]:
            won = stakes[1] if len(rounds[-1]) % 2 == 0 else -stakes[0]
            return won, -won
        if len(rounds) < 2 or not self.is_closed(rounds[-1]):
            return None
        first, second = ((card // 2 == cards[2] // 2, card // 2) for card in cards[:2])
        won = stakes[0] * ((first > second) - (first < second))
        return won, -won

    def view(self, position, seat):
        seen = position.cards[seat], *position.cards[2:]
        return tuple(card if self.suits_differ else card // 2 for card in seen), position.rounds
