"""Tells a match: who wins it, the fairest komi, and the odds after each opening."""

from collections.abc import Iterator, Sequence
from typing import Any

from firstmove.basics.text import counted
from firstmove.findings import solitaire
from firstmove.findings.contest import sample_games
from firstmove.findings.convergence import (
    SimulationFindings,
    main_events,
    sampled_outcomes,
    settling,
)
from firstmove.findings.convergence.means import means_settling
from firstmove.findings.count import AT_RANDOM, count_sentence, odds_in
from firstmove.findings.fairest_komi import Level
from firstmove.findings.hidden.playing import (
    KOMI_NOTE,
    LEAD,
    is_hidden,
    lead_in,
    mean_score_cells,
    points_phrase,
    sampled_lead,
    wins_mislead,
)
from firstmove.findings.komi import fair_komi
from firstmove.findings.match_table import edge, match_table, players_name, scored_margins
from firstmove.findings.openings import openings
from firstmove.findings.skill_and_seats import (
    SKILL,
    by_seats,
    by_skill,
    seats,
    skill,
    skill_sentence,
)
from firstmove.games.outcomes import SEATS
from firstmove.kinds.count import Count
from firstmove.kinds.match import Match
from firstmove.present.cuts import Extent
from firstmove.present.figures import Exact, Share
from firstmove.present.findings import MOST_RUNS, Finding, Link, odds_finding
from firstmove.study.results import Result, Run, runs


def match_sentence(run: Run[Match]) -> str:
    match = run.parameters
    if match.is_solitaire:
        return solitaire.sentence(run)
    shares = sampled_outcomes(run)
    draw = shares.pop("draw")
    wins = ", ".join(f"{seat} {share}" for seat, share in shares.items())
    played_by = "" if match.is_random else f" with {players_name(match)}"
    played = f"{counted(match.games, 'games')} of {match.game}{played_by}"
    sentence = f"Playing out {played} gives {wins} and draws {draw}."
    if match.game.has_views:
        warnings = wins_mislead(lead_in(run), edge(run)) if match.game.seats == 2 else []
        points = f"Over {played}, {points_phrase(run)}."
        sentence = " ".join([points, *warnings, f"The wins go to {wins}, with draws {draw}."])
    extent = Extent.of(run)
    cut = extent.cut_games()
    if cut:
        sentence += f" The draws include {counted(cut, 'games')} cut short at {extent.cap:,} plies."
    return sentence


def one_match(run: Run[Match]) -> Finding:
    table = match_table([run], "Players", [players_name(run.parameters)])
    return table._replace(question="Who wins this match?", answers=[match_sentence(run)])


def match_komi(run: Run[Match]) -> Finding | None:
    """Tells the fairest komi, in a game for two that has scores."""
    margins = scored_margins(run)
    if not margins or run.parameters.game.seats > 2:
        return None
    levels = [Level(players_name(run.parameters), margins, run, Extent.of(run).leads)]
    finding = fair_komi(levels, levels)
    return finding._replace(notes=[KOMI_NOTE, *finding.notes]) if is_hidden(run) else finding


def opening_odds(run: Run[Count] | Run[Match]) -> dict[str, Exact | Share]:
    """Gives how often the side that opens wins, after each opening that was played."""
    rules = run.parameters.game
    if rules.is_solitaire:
        return {}
    names = rules.move_names()
    opener = SEATS[rules.seat_to_move]
    groups = run.table("openings").partition_by("opening")
    by_move = {names[rows["opening"][0] - 1]: odds_in(rows) for rows in groups}
    return {move: odds[opener] for move, odds in by_move.items() if odds}


def _random_openings(run: Run[Match]) -> Finding | None:
    """Tells the odds after each opening, if play was random and they can be drawn on a board."""
    if not run.parameters.is_random:
        return None
    finding = openings(run.parameters.game, None, opening_odds(run))
    return finding if finding and finding.charts else None


class MatchFindings(SimulationFindings):
    kind = Match
    rank = 60

    def of(self, run: Run[Match]) -> list[Finding | None]:
        if run.parameters.is_solitaire:
            return [
                solitaire.one_player(run),
                means_settling([run]),
                *solitaire.distributions(run),
                settling([run], main_events(run)),
                sample_games(run),
            ]
        if is_hidden(run):  # its points come before its wins
            converging = [means_settling([run]), settling([run], main_events(run))]
            return [one_match(run), *converging, match_komi(run), sample_games(run)]
        own = [one_match(run), match_komi(run), _random_openings(run)]
        return [*own, *super().of(run), sample_games(run)]

    def key_figures(self, run: Run[Match]) -> dict[str, Any]:
        if run.parameters.is_solitaire:
            return solitaire.key_figures(run)
        if is_hidden(run):
            points = mean_score_cells(run.optional("seat_scores")) or {LEAD: sampled_lead(run)}
            return points | super().key_figures(run)
        return super().key_figures(run)

    def across(self, arms: Sequence[Run[Match]]) -> Finding | None:
        if not all(run.parameters.is_solitaire for run in arms):
            return None
        return solitaire.compared(arms, [run.label for run in arms], "Setting")

    def headlines(self, results: Sequence[Result]) -> Iterator[Finding]:
        link = Link("matches", "Compare the players")
        for question, seat_count in ((SKILL, 2), (solitaire.SKILL, 1)):
            games = [
                same for same in by_skill(results) if same[0].parameters.game.seats == seat_count
            ]
            yield Finding(question, list(map(skill_sentence, games[:MOST_RUNS])), link=link)
        with_sides = [run for run in runs(results, Match) if not run.parameters.is_solitaire]
        at_random = [run for run in with_sides if run.parameters.is_random]
        # Sweeps of matches have pages of their own, so they stand here only if nothing else does.
        matches = [run for run in at_random if not run.stored.swept] or at_random[:MOST_RUNS]
        counted_games = runs(results, Count)
        alone = [run for run in counted_games if run.parameters.game.is_solitaire][:MOST_RUNS]
        yield Finding("How does a game for one go at random?", list(map(count_sentence, alone)))
        counts = [run for run in counted_games if not run.parameters.game.is_solitaire][:MOST_RUNS]
        sentences = [*map(count_sentence, counts), *map(match_sentence, matches)]
        yield odds_finding(AT_RANDOM, sentences, counts or matches)

    def comparisons(self, results: Sequence[Result]) -> list[Finding]:
        return [*map(skill, by_skill(results)), *map(seats, by_seats(results).values())]
