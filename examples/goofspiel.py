import firstmove


class Goofspiel(firstmove.Game):
    """Prizes are turned up at random. Both bid a card at once, and the higher takes the prize."""

    cards: int = 4  # each hand, and the pile of prizes, runs from 1 to this

    def start(self):
        cards = frozenset(range(1, self.cards + 1))
        return cards, (cards, cards), (0, 0), None, None  # prizes, hands, points, prize, bid

    def turn(self, position):
        *_, prize, bid = position
        return firstmove.CHANCE if prize is None else int(bid is not None)

    def moves(self, position):
        prizes, hands, _, prize, _ = position
        return prizes if prize is None else hands[self.turn(position)]

    def play(self, position, move):
        prizes, hands, points, prize, bid = position
        if prize is None:
            return prizes - {move}, hands, points, move, None
        if bid is None:
            return prizes, hands, points, prize, move
        points = points[0] + prize * (bid > move), points[1] + prize * (move > bid)
        return prizes, (hands[0] - {bid}, hands[1] - {move}), points, None, None

    def scores(self, position):
        _, hands, points, _, _ = position
        return None if hands[0] else points

    def view(self, position, seat):
        prizes, hands, points, prize, _ = position  # all but first's sealed bid
        hand, other_hand = hands[seat], hands[1 - seat]
        return prize, hand, other_hand, prizes, points
