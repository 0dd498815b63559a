"""Tells a deal to the person who plays it: what they have seen, and at its end, everything.

Whatever tells of a deal that is not over takes the person's own turns, and never the position.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from markupsafe import Markup

from firstmove.basics.text import counted
from firstmove.findings.hidden.strategy import how_often, mix_in_words
from firstmove.games.outcomes import CHANCE_SEAT, SEATS, outcome_of
from firstmove.games.own.referee import Referee
from firstmove.hidden.describing import view_in_words
from firstmove.hidden.mixed import PlaysFor
from firstmove.play import sentences
from firstmove.play.deals import Deal, OwnTurn, Series
from firstmove.play.hidden_opponent import Advice, HiddenOpponent
from firstmove.present.boards import Tile, picture_and_moves
from firstmove.present.figures import Exact, Mean
from firstmove.present.tables import Sheet, sheet, sheet_of

FEWEST_FOR_AN_INTERVAL = 10  # games. With fewer, it is too wide to tell a person anything
UNTIL_THE_END = (
    "Click a move. You see only your own view until the game ends. The deal is not in the "
    "address, so a reload starts a new one, and a new total."
)


def draw_turn(referee: Referee, turn: OwnTurn, advice: Advice | None) -> Markup:
    """Draw the person's view, with a button for each move, and any advice under its name."""
    buttons = []
    for move, name in turn.names.items():
        button = Tile(name, "move", click=str(move), tip=name)
        if advice:
            chance = advice[move]
            button = button._replace(note=_briefly(chance), tip=f"{name}: {how_often(chance)}")
        buttons.append(button)
    is_a_drawing = isinstance(turn.view, str) and "\n" in turn.view
    picture = turn.view if is_a_drawing else view_in_words(referee, turn.view)
    return picture_and_moves(picture, buttons)


def _briefly(chance: Fraction) -> str:
    if chance in (0, 1):
        return "always" if chance else "never"
    return str(chance) if chance.denominator <= 20 else Exact(chance).texts()[0]


def hint(turn: OwnTurn, advice: Advice) -> str:
    """Say what the solved strategy does on this turn, and how often."""
    chances = {name: advice[move] for move, name in turn.names.items()}
    return f"What the solved strategy does here: {mix_in_words(chances)}."


def earlier_turns(referee: Referee, turns: Sequence[OwnTurn]) -> Sheet | None:
    """List what the person saw and did on each turn that they have finished."""
    rows = (
        (number, view_in_words(referee, turn.view), turn.names[turn.move])
        for number, turn in enumerate(turns, 1)
        if turn.move is not None
    )
    return sheet(rows, "Your turn", "You saw", "You chose")


def ending(deal: Deal) -> str:
    """Say how a finished deal came out."""
    position = deal.position
    if position.scores is None or position.rules.is_solitaire:
        return sentences.standing(position)
    if outcome_of(position.scores) == deal.seat:
        verdict = "you have won"
    elif position.scores[deal.seat] == max(position.scores):
        verdict = "you have tied"
    else:
        verdict = "you have lost"
    return f"The game is over, and {verdict}: {_scores_in_words(position.scores, deal.seat)}."


def _scores_in_words(scores: Sequence[int], own_seat: int) -> str:
    others = (f"{SEATS[seat]} {score:,}" for seat, score in enumerate(scores) if seat != own_seat)
    return ", ".join([f"you score {scores[own_seat]:,}", *others])


def every_move(deal: Deal, opponent: HiddenOpponent) -> Sheet | None:
    """List all of a finished deal: each move, what its mover saw, and how often it is played."""
    position = deal.position
    assert position.is_over, "this would give the deal away"
    referee = position.referee
    steps = zip(position.plies, referee.along(position.moves), strict=False)
    advice_by_ply = opponent.advice_along(position.moves)
    rows = []
    for index, (ply, (state, _, _)) in enumerate(steps):
        is_chance = ply.seat == CHANCE_SEAT
        advice = advice_by_ply.get(index)
        rows.append(
            {
                "Ply": index + 1,
                "Who": _who(ply.seat, deal.seat),
                "Saw": None if is_chance else view_in_words(referee, referee.view(state, ply.seat)),
                "Move": ply.name,
                "The solved strategy plays it": how_often(advice[ply.move]) if advice else None,
            }
        )
    return sheet_of(rows)


def _who(seat: int, own_seat: int) -> str:
    if seat == CHANCE_SEAT:
        return "chance"
    return "you" if seat == own_seat else SEATS[seat]


def running_total(series: Series, plays_for: PlaysFor) -> str:
    """Say how the person has done in all their finished deals, and whether they gave any up."""
    said = []
    games = series.scores
    if games:
        seat = series.deal.seat
        totals = [sum(scores) for scores in zip(*games, strict=True)]
        said.append(f"Over {counted(len(games), 'games')}, {_scores_in_words(totals, seat)}.")
        said.append(_mean_so_far(games, seat, plays_for))
    if series.given_up:
        said.append(f"Not counted: {counted(series.given_up, 'unfinished games')}.")
    return " ".join(said)


def _mean_so_far(games: Sequence[Sequence[int]], seat: int, plays_for: PlaysFor) -> str:
    """Give the person's mean, in the same terms as the game's value."""
    if len(games[0]) != 2:
        return f"Your mean score is {_mean_text([scores[seat] for scores in games])}."
    margins = [scores[seat] - scores[1 - seat] for scores in games]
    if plays_for == "margin":
        return f"Your mean margin, which is your score less theirs, is {_mean_text(margins)}."
    won = sum(margin > 0 for margin in margins)
    drawn = margins.count(0)
    share = (won + drawn / 2) / len(games)
    return f"You have won {won:,} and drawn {drawn:,}, which is a share of {share:.1%}."


def _mean_text(values: Sequence[int]) -> str:
    if len(values) < FEWEST_FOR_AN_INTERVAL:
        return f"{sum(values) / len(values):.2f}"
    mean, interval = Mean.of(Counter(values).items()).texts()
    return f"{mean} (95% interval {interval})"
