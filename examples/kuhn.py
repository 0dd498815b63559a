from itertools import permutations

import firstmove

CARDS = ("jack", "queen", "king")


class Kuhn(firstmove.Game):
    """Each stakes a chip, gets one of three cards, and may bet one more. The higher card wins."""

    def start(self):
        return (), ()  # both hands, and the bets so far

    def turn(self, position):
        hands, bets = position
        return len(bets) % 2 if hands else firstmove.CHANCE

    def moves(self, position):
        hands, bets = position
        if not hands:
            return list(permutations(CARDS, 2))
        return ["call", "fold"] if "bet" in bets else ["bet", "check"]

    def play(self, position, move):
        hands, bets = position
        return (hands, (*bets, move)) if hands else (move, bets)

    def scores(self, position):
        hands, bets = position
        if "fold" in bets:
            return (1, -1) if bets == ("bet", "fold") else (-1, 1)
        if "call" not in bets and bets != ("check", "check"):
            return None
        chips = 2 if "call" in bets else 1
        return (chips, -chips) if CARDS.index(hands[0]) > CARDS.index(hands[1]) else (-chips, chips)

    def view(self, position, seat):
        hands, bets = position
        return hands[seat], bets  # a seat sees its own card, and the betting
