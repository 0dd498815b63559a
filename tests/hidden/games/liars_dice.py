import firstmove


class LiarsDice(firstmove.Game):
    """Each rolls a die in secret. Bid ever higher on both, or call a lie. The top face is wild."""

    faces: int = 4

    def start(self):
        return (), ()

    def turn(self, position):
        dice, bids = position
        return firstmove.CHANCE if len(dice) < 2 else len(bids) % 2

    def moves(self, position):
        dice, bids = position
        faces = range(1, self.faces + 1)
        if len(dice) < 2:
            return list(faces)
        every = [(count, face) for count in (1, 2) for face in faces]
        return [*(bid for bid in every if bid > bids[-1]), "liar"] if bids else every

    def play(self, position, move):
        dice, bids = position
        return ((*dice, move), bids) if len(dice) < 2 else (dice, (*bids, move))

    def scores(self, position):
        dice, bids = position
        if "liar" not in bids:
            return None
        count, face = bids[-2]
        is_true = sum(die in (face, self.faces) for die in dice) >= count
        bidder = len(bids) % 2
        winner = bidder if is_true else 1 - bidder
        return 1 - winner, winner

    def view(self, position, seat):
        dice, bids = position
        return dice[seat], bids
