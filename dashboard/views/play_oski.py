import random
from contextlib import suppress

import streamlit as st
from boards import show_hexes, thinking, undo_and_restart
from controls import choose, forgetting, keep, link, row, switch, toggle
from layout import begin, note, problem, say, show_sheet
from oski_parts import choose_komi, choose_rules, lists_of, rules_address

from firstmove.basics.errors import UserError
from firstmove.charts.hex_board import step_board
from firstmove.findings import oski_games
from firstmove.oski.hexagon import Choice
from firstmove.oski.posted import posted_game
from firstmove.oski.transcript import Transcript
from firstmove.play import oski_match
from firstmove.play.word_lists import Words

USUAL_KOMI = 1.5

results, answer = begin("Can you beat our players at OSKI?", needs_results=False)
with row():
    anew = forgetting("game")
    player = choose("Opponent", oski_match.opponents(results), "opponent", "greedy", **anew)
    seat = switch("You play", {"First": 0, "Second": 1}, "seat", **anew)
    komi = choose_komi(USUAL_KOMI)
    buttons = st.container(horizontal=True, width="content")
words, rules = choose_rules(results, komi=komi, **anew)
own = Words.named(player.lexicon, lists_of(results)) if player.lexicon else None

with thinking():
    match = oski_match.match_with(player, words, own)
    if "game" not in st.query_params:
        keep("game", str(match.new_game(rules, random.getrandbits(32))))
    try:
        game = Transcript.read(st.query_params["game"], match.lexicon, rules)
    except UserError:
        with buttons:
            undo_and_restart("game", None)
        raise
    game, saw_all = match.until_your_turn(game, seat)
with buttons:
    own_plies = [ply for ply in range(seat, len(game.plays), 2) if game.plays[ply]]
    undo_and_restart("game", str(game.until(own_plies[-1])) if own_plies else None)


def make(play: Choice) -> None:
    keep("game", str(game.after(play)))
    st.session_state["word"] = ""


def placings() -> list[Choice]:
    """Of the word that is typed."""
    typed = st.session_state.get("word", "")
    yours = [play.word for play in game.plays[seat::2] if play]
    is_spent = [typed.strip().upper()] == yours[-1:]  # a browser may send it again
    if game.is_ended or is_spent or not typed.strip():
        return []
    return game.placings(" ".join(posted_game(typed)), match)


def enter() -> None:
    with suppress(UserError):  # the page says why
        if len(ways := placings()) == 1:
            make(ways[0])


def place(cell: int) -> None:
    if len(there := [way for way in ways if way.cell == cell]) == 1:
        make(there[0])


# The passes that end a game are not worth showing.
last = len(game.plays) - 2 * (game.plays[-2:] == (None, None))
say(answer, f"{oski_games.step_sentence(game, last)} {oski_games.your_standing(game, seat)}")
left, right = st.columns([2, 3], gap="large")
ways: list[Choice] = []
with right:
    if not game.is_ended:
        st.text_input("Your word, then Enter", max_chars=64, key="word", on_change=enter)
        try:
            ways = placings()
        except UserError as fault:
            problem(str(fault))
        if ways:
            note("It fits in several ways. Click a dashed cell, or choose one here.")
            st.selectbox(
                "Where",
                ways,
                None,
                lambda way: way.placing,
                "where",
                on_change=lambda: make(st.session_state["where"]),
                width=200,
            )
        if toggle("Hints", "hints") and (hint := match.hint(game)):
            note(f"In your place, {oski_match.HELPER_NAME} would play {hint}.")
    show_sheet(oski_games.plies_sheet(game, last), "OSKI game")
    if not saw_all:
        note("Your opponent ran out of nodes on this play, and looked less far than it aims to.")
    if last and all(game.plays[:last]):
        query = {"game": str(game.until(last)), "komi": str(komi), "cells": f"{rules.cells} cells"}
        link("review", "Review this game", rules_address(words.name, words.longest, rules) | query)
with left:
    show_hexes(step_board(game, last, [way.cell for way in ways]), place)
note(
    f"Put one letter on an empty cell that touches at least {rules.min_neighbours} on the board, "
    "to spell a word along touching cells. It scores its length. Type it, and we find the cell."
)
