from itertools import permutations

import firstmove


class KuhnForThree(firstmove.Game):
    """Kuhn poker with four cards and three seats. After a bet, the other two call or fold."""

    seats = 3

    def start(self):
        return (), ()

    def turn(self, position):
        hands, bets = position
        return len(bets) % 3 if hands else firstmove.CHANCE

    def moves(self, position):
        hands, bets = position
        if not hands:
            return list(permutations(range(1, 5), 3))
        return ["call", "fold"] if "bet" in bets else ["bet", "check"]

    def play(self, position, move):
        hands, bets = position
        return (hands, (*bets, move)) if hands else (move, bets)

    def scores(self, position):
        hands, bets = position
        if len(bets) < (bets.index("bet") if "bet" in bets else 0) + 3:
            return None
        paid = {ply % 3 for ply, bet in enumerate(bets) if bet in ("bet", "call")}
        winner = max(paid or range(3), key=lambda seat: hands[seat])
        pot = 3 + len(paid)
        return [(pot if seat == winner else 0) - 1 - (seat in paid) for seat in range(3)]

    def view(self, position, seat):
        hands, bets = position
        return hands[seat], bets
