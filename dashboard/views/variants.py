from controls import choose, link, named, row
from layout import ask, begin, lacking, note, say, show

from firstmove.findings import games
from firstmove.findings.base import deep_notes
from firstmove.kinds.isomorphism import Isomorphism
from firstmove.kinds.prove import Prove
from firstmove.solvers.values import OPEN
from firstmove.tables import variants
from firstmove.tables.arms import runs

SHOWN_DISGUISES = 6

results, answer = begin(games.VARIANTS)
found, disguises = variants.variants(results), runs(results, Isomorphism)[:SHOWN_DISGUISES]
if not found and not disguises:
    lacking("`solve`, `match`, `count` or `isomorphism`")
boards = [variant for variant in found if variant.is_plain_board]
others = [variant for variant in found if not variant.is_plain_board]

if found:
    show(games.best_play(others or boards), answer)
    note(*deep_notes(runs(results, Prove)))
    answer = ask(games.OPENINGS)
    with row():
        variant = choose("Game", {str(variant.rules): variant for variant in found}, "game")
        known, opening = variant.answer, None
        if known and len(known.replies):
            opening = choose("Show the replies to", named(list(known.opening_values())), "opening")
        if known and known.value.outcome != OPEN:
            link("explore", "Click through this game", {"game": str(variant.rules)})
    show(games.openings(variant, opening), answer)

if others and boards:
    show(games.best_play(boards, "What about larger boards?"))
if races := variants.solved_races(results):
    say(ask("Can second ever win a race?"), variants.stealing_sentence(races))
if disguises:
    show(games.disguises(disguises))
