import streamlit as st
from boards import show_hexes, thinking
from controls import IN_ADDRESS, choose, row
from layout import begin, note, say, show_sheet
from oski_parts import choose_effort, choose_rules

from firstmove.charts.hex_board import hex_board, play_board
from firstmove.findings import oski_games
from firstmove.oski import hexagon
from firstmove.oski.hexagon import read_board
from firstmove.oski.posted import posted_words
from firstmove.play import oski_advice

OFFERED = 100

results, answer = begin("What is the best play here?", needs_results=False)
with row():
    about = "Row by row, with a dot for each empty cell. Spaces between the rows are fine."
    example = "... .... .SAW. .... ..."
    typed = st.text_input("Board", example, 200, "board", help=about, width=300, **IN_ADDRESS)
    listed = st.text_input("Words played, with the opener", "SAW", 2_000, "played", **IN_ADDRESS)
    effort = choose_effort("Search")
assert effort
board, radius = read_board(typed)
played = tuple(posted_words(listed)) if listed.strip() else ()
words, rules = choose_rules(results, radius=radius)
with thinking():
    ranking = oski_advice.ranking(board, played, words, rules, effort)
say(answer, oski_games.ranking_sentence(ranking), ranking.doubt)

left, right = st.columns([2, 3], gap="large")
best_on_each = {play.cell: play for play, _ in reversed(ranking.plays)}
offered = [*(play for play, _ in ranking.plays[:OFFERED]), *best_on_each.values()]


def show_best_on(cell: hexagon.Cell) -> None:
    if cell in best_on_each:
        st.session_state["play"] = str(best_on_each[cell])


if not offered:
    with left:
        show_hexes(hex_board(board))
    st.stop()
with left:
    play = choose("Show", {str(play): play for play in offered}, "play")
    show_hexes(play_board(board, play, best_on_each), show_best_on)
with right:
    show_sheet(oski_games.ranking_sheet(ranking, play), "Best plays")
note(
    "Click a dashed cell for the best play known there. The search covers every play, so none "
    "gains more than the first. Of the others, the longest are valued and the rest left open."
)
