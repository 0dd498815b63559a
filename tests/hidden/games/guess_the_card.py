import firstmove


class GuessTheCard(firstmove.Game):
    """Name the hidden card, to score 1. After each miss you are told if it is higher or lower."""

    seats = 1
    cards: int = 5
    guesses: int = 2

    def start(self):
        return None, ()

    def turn(self, position):
        return firstmove.CHANCE if position[0] is None else 0

    def moves(self, position):
        return range(1, self.cards + 1)

    def play(self, position, move):
        card, guessed = position
        return (move, ()) if card is None else (card, (*guessed, move))

    def scores(self, position):
        card, guessed = position
        return int(card in guessed) if card in guessed or len(guessed) == self.guesses else None

    def view(self, position, seat):
        card, guessed = position
        if not guessed:
            return "no hint"
        return "higher" if card > guessed[-1] else "lower"
