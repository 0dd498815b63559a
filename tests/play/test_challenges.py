import random

from firstmove.games.outcomes import FIRST
from firstmove.play.challenges import AgainstPairing, challenges
from tests.helpers import publish_study


def played_out(challenge, chooser):
    """The person takes a cell of a set that is nearest to being made, by either side."""
    yours = []
    while (bout := challenge.bout(yours)).free:
        gaps = bout.gaps(0) + bout.gaps(1)
        if not gaps:
            break
        yours.append(chooser.choice(min(gaps, key=lambda gap: (len(gap), chooser.random()))))
    return bout


def test_no_stored_proof_is_beaten(committed):
    found, chooser = challenges(committed), random.Random(1)
    assert len(found) == 1 + 11 + 12
    for challenge in found.values():
        bout = played_out(challenge, chooser)
        if isinstance(challenge, AgainstPairing):
            assert not bout.completed and not bout.gaps(FIRST)
            assert "has stopped you" in challenge.sentence(bout)
        else:
            assert {bout.marks[cell] for cell in bout.completed} == {"X"}
            assert bout.marks.count("X") <= challenge.certificate["claim"]["moves"]


def test_a_proof_may_be_seconds_from_a_position(tmp_path, monkeypatch):
    config = "experiments: {a: {kind: prove, side: second, game: {board: 3x3x3, moves: 1 14}}}"
    (challenge,) = challenges(publish_study(tmp_path, config, monkeypatch).survey()[0]).values()
    assert "It has made 0. You are X." in challenge.sentence(challenge.bout([]))
    for seed in range(5):
        assert "Second has won" in challenge.sentence(played_out(challenge, random.Random(seed)))
