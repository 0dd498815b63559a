import streamlit as st
from boards import show_board, thinking, undo_and_restart
from controls import choose, forgetting, keep, row, switch, toggle
from layout import begin, note, say, show_sheet

from firstmove.basics.errors import UserError
from firstmove.kinds import explorer
from firstmove.kinds.boards import game_board
from firstmove.kinds.explorer import (
    how_to_play,
    moves_text,
    read_moves,
    standing,
    value_sentence,
    values_sheet,
)
from firstmove.solvers.values import OPEN

OPPONENTS = {"Both sides": None, "First": 1, "Second": 0}  # the seat that is left for it

results, answer = begin("What is each move worth?", needs_results=False)
with row():
    start = choose("Game", explorer.playable(results), "game", **forgetting("moves"))
    about = "The computer takes the other side. It says so whenever a move is not proved best."
    opponent = switch("You play", OPPONENTS, "seat", help=about)
    shows_values = toggle("Show values", "values", on=True)
    buttons = st.container(horizontal=True, width="content")

rules = start.rules
with thinking():
    try:
        position = start.after(*read_moves(rules, st.query_params.get("moves", "")))
    except UserError:
        with buttons:
            undo_and_restart("moves", None)
        raise
    is_sure = True
    if not position.outcome and position.seat == opponent:
        reply, is_sure = position.best_move()
        position = position.after(reply)
    is_long = st.query_params.get("longer") == moves_text(rules, position.moves) + "!"
    values = position.values(explorer.LONG_NODES if is_long else explorer.QUICK_NODES)

moves = list(position.moves)
with buttons:
    back = 2 if opponent is not None and position.seat != opponent else 1
    undo_and_restart("moves", moves_text(rules, moves[:-back]) if len(moves) >= back else None)
shown = values if shows_values else {}
doubt = "The computer's search ran out of nodes, so its last move may be a mistake." * (not is_sure)
say(answer, f"{standing(position)} {value_sentence(position, shown)}", doubt)

best = explorer.best_moves(shown, position.seat) if shown else []
markup = game_board(rules, moves, shown or dict.fromkeys(values), best)
is_wide = len({place.panel for place in rules.move_places().values()}) > 1
left, right = (st.container(), st.container()) if is_wide else st.columns([2, 3], gap="large")
with left:
    note(how_to_play(rules))
    show_board(markup, lambda move: keep("moves", moves_text(rules, [*moves, move])))
    if not is_long and any(value.outcome == OPEN for value in shown.values()):
        longer = "longer", moves_text(rules, moves) + "!"
        st.button("Search longer", icon=":material/search:", on_click=keep, args=longer)
with right:
    show_sheet(values_sheet(position, shown), "Values of the moves")
    note(
        f"Moves so far: {moves_text(rules, moves) or 'none'}.",
        "Click a move. Its tint shows who then wins: blue for first, orange for second. A number "
        "is the plies to that win, ✓ a win of unproved length, = a draw and ? open. The best moves "
        "are boxed, and the latest mark is underlined.",
    )
