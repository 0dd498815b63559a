"""How long a user's rules are tried out for."""

import pytest

import firstmove
from firstmove.games.own import trial
from firstmove.games.own.referee import Referee
from firstmove.games.own.rules import MAX_POSITIONS


class Digits(firstmove.Game):
    """Write thirty digits. No two games meet, unless only their sum is kept."""

    base: int = 10

    def start(self):
        return 0, 0

    def turn(self, position):
        return position[0] % 2

    def moves(self, position):
        return range(10)

    def play(self, position, digit):
        return position[0] + 1, position[1] * self.base + digit

    def scores(self, position):
        return (0, 0) if position[0] == 30 else None


@pytest.mark.slow
@pytest.mark.parametrize(("base", "is_large"), [(10, True), (1, False)])
def test_a_trial_stops_early_only_if_the_game_is_plainly_large(base, is_large, monkeypatch):
    monkeypatch.setattr(trial, "TRIAL_PLIES", 30_000)
    monkeypatch.setattr(trial, "FEW_GAMES", 0)
    referee = Referee(Digits(base=base))
    plays, play = [], referee.play
    monkeypatch.setattr(referee, "play", lambda *given: plays.append(given) or play(*given))
    assert (trial.try_out(referee).positions > 2 * MAX_POSITIONS) == is_large
    assert (len(plays) < trial.TRIAL_PLIES) == is_large
