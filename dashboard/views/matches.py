from controls import choose
from layout import ask, begin, lacking, show

from firstmove.kinds import match
from firstmove.kinds.match import SEATS_QUESTION, distinct_names, seats, skill

results, answer = begin("What are skill and a seat worth?")
by_skill, by_seats = match.by_skill(results), match.by_seats(results)
if not by_skill and not by_seats:
    lacking("`match`, with players other than `random` or with more than two seats")

if by_skill:
    names = distinct_names([same[0].parameters.game for same in by_skill])
    games = dict(zip(names, by_skill, strict=True))
    show(skill(choose("Game", games, "game")), answer)
if by_seats:
    answer = ask(SEATS_QUESTION) if by_skill else answer
    show(seats(choose("Players", by_seats, "players")), answer)
