import streamlit as st
from boards import show_board, undo_and_restart
from controls import choose, forgetting, keep, row
from layout import begin, lacking, note, say

from firstmove.charts.tiles import game_board
from firstmove.findings.animals import target
from firstmove.play.challenges import challenges
from firstmove.play.moves import moves_text, read_moves

results, answer = begin("Can you beat a proof?")
found = challenges(results) or lacking("`prove` or `animals`")
with row():
    challenge = choose("Challenge", found, "challenge", **forgetting("moves"))
    typed = st.query_params.get("moves", "").split()
    undo_and_restart("moves", " ".join(typed[:-1]) if typed else None)

rules = challenge.rules
yours = read_moves(rules, " ".join(typed))
bout = challenge.bout(yours)
say(answer, challenge.sentence(bout))
if drawing := target(rules):
    st.html(drawing)
markup = game_board(rules, bout.moves, dict.fromkeys(bout.free), styles=challenge.styles(bout))
show_board(markup, lambda move: keep("moves", moves_text(rules, [*yours, move])))
note(
    f"Moves so far: {moves_text(rules, bout.moves) or 'none'}. The latest is underlined.",
    "Click a cell. Each answer is read from the stored certificate, with no search.",
)
