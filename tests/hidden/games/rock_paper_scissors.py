import firstmove

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class RockPaperScissors(firstmove.Game):
    """Both show a hand at once."""

    rock_pays: int = 1
    replays_ties: bool = False

    def start(self):
        return ()

    def turn(self, position):
        return len(position)

    def moves(self, position):
        return list(BEATS)

    def play(self, position, move):
        return () if self.replays_ties and position == (move,) else (*position, move)

    def scores(self, position):
        if len(position) < 2:
            return None
        first, second = position
        pay = self.rock_pays if "paper" not in position else 1
        return pay * (BEATS[first] == second), pay * (BEATS[second] == first)

    def view(self, position, seat):
        return None
