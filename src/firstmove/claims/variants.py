"""Our figures for the claims about best play. The data files name these functions."""

import yaml

from firstmove.claims.evidence import Evidence, NotRunError, yes_or_no
from firstmove.games import grid
from firstmove.games.rules import TIC_TAC_TOE, read_game
from firstmove.kinds.isomorphism import Isomorphism
from firstmove.kinds.solve import Solve
from firstmove.solvers.values import OPEN
from firstmove.tables import variants
from firstmove.tables.arms import Run, runs
from firstmove.tables.figures import Exact, Proved
from firstmove.tables.solutions import Answer


def _solved(evidence: Evidence, game: str, *, whole: bool = False) -> Answer:
    rules = read_game(yaml.safe_load(game))

    def fits(run: Run[Solve]) -> bool:
        bases = ["exact"] if whole else ["exact", "proved"]
        return run.parameters.game == rules and run.table("solution")["basis"].item() in bases

    return Answer.of(evidence.run(Solve, fits))


def _disguise(evidence: Evidence, game: str) -> Run[Isomorphism]:
    def fits(run: Run[Isomorphism]) -> bool:
        pair = run.parameters.game, run.parameters.other
        return pair == (read_game(game), TIC_TAC_TOE) and run.table("verdict")["same"][0] != OPEN

    return evidence.run(Isomorphism, fits)


def best_play(evidence: Evidence, game: str) -> Exact:
    answer = _solved(evidence, game)
    return (Exact if answer.summary["basis"] == "exact" else Proved)(answer.value.outcome)


def has_winner(evidence: Evidence, game: str) -> Exact:
    return yes_or_no(_solved(evidence, game).value.outcome != "draw")


def drawing_replies(evidence: Evidence, *openings: str) -> Exact:
    answer = _solved(evidence, "tic-tac-toe", whole=True)
    return Exact(" ".join(sorted({r for move in openings for r in answer.saving_replies(move)})))


def has_several_drawing_replies(evidence: Evidence, *openings: str) -> Exact:
    answer = _solved(evidence, "tic-tac-toe", whole=True)
    return yes_or_no(all(len(answer.saving_replies(move)) > 1 for move in openings))


def openings_differ(evidence: Evidence) -> Exact:
    values = _solved(evidence, "tic-tac-toe", whole=True).opening_values()
    return yes_or_no(len(set(values.values())) > 1)


def best_against_random(evidence: Evidence) -> Exact:
    chances = _solved(evidence, "tic-tac-toe", whole=True).against_random()
    return Exact(" ".join(move for move in chances if chances[move] == max(chances.values())))


def is_tic_tac_toe(evidence: Evidence, game: str) -> Exact:
    return Exact(_disguise(evidence, game).table("verdict")["same"].item())


def is_magic_square(evidence: Evidence, game: str) -> Exact:
    numbers = [*map(int, variants.disguise_board(_disguise(evidence, game)))]
    sums = {sum(numbers[cell] for cell in line) for line in grid.lines((3, 3), 3) if numbers}
    return yes_or_no(len(sums) == 1)


def races_won_by_second(evidence: Evidence) -> Exact:
    if not (races := variants.solved_races(evidence.results)):
        raise NotRunError
    solved = runs(evidence.results, Solve)
    evidence.used += [run.arm.result.name for run in solved if run.parameters.game in races]
    return Proved(sum(value.outcome == "second" for value in races.values()))
