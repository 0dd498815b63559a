from controls import choose
from layout import ask, begin, lacking, show

from firstmove.findings import chance
from firstmove.tables import matches

results, answer = begin("What are skill and a seat worth?")
by_skill, by_seats = matches.by_skill(results), matches.by_seats(results)
if not by_skill and not by_seats:
    lacking("`match`, with players other than `random` or with more than two seats")

if by_skill:
    names = matches.distinct_names([same[0].parameters.game for same in by_skill])
    games = dict(zip(names, by_skill, strict=True))
    show(chance.skill(choose("Game", games, "game")), answer)
if by_seats:
    answer = ask(chance.SEATS) if by_skill else answer
    show(chance.seats(choose("Players", by_seats, "players")), answer)
