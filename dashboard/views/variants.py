import streamlit as st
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
found, tables, races = games.survey(results)
disguises = runs(results, Isomorphism)[:SHOWN_DISGUISES]
if not found and not disguises:
    lacking("`solve`, `match`, `count` or `isomorphism`")


@st.fragment  # its controls need not redraw the long tables around it
def show_openings() -> None:
    answer = ask(games.OPENINGS)
    with row():
        variant = choose("Game", found, "game")
        known, opening = variant.answer, None
        if known and len(known.replies):
            opening = choose("Show the replies to", named(list(known.opening_values())), "opening")
        if known and known.value.outcome != OPEN:
            link("explore", "Click through this game", {"game": st.session_state["game"]})
    show(games.openings(variant, opening), answer)


if found:
    show(tables[0], answer)
    note(*deep_notes(runs(results, Prove)))
    show_openings()
for finding in tables[1:]:
    show(finding)
if races:
    say(ask("Can second ever win a race?"), variants.stealing_sentence(races))
if disguises:
    show(games.disguises(disguises))
