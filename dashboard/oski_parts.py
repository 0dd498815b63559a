"""What the pages with an OSKI board share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from boards import show_hexes
from controls import IN_ADDRESS, choose, link, named, row, switch
from layout import folder, note, say, show_chart, show_sheet
from streamlit.delta_generator import DeltaGenerator

from firstmove.charts.hex_board import step_board
from firstmove.charts.oski import score_chart
from firstmove.findings import oski_games
from firstmove.oski import hexagon
from firstmove.oski.rules import WORD_BANS, OskiRules
from firstmove.oski.transcript import Transcript, Ways
from firstmove.play.efforts import EFFORTS, Effort
from firstmove.play.word_lists import Words, word_lists
from firstmove.store.results import Result
from firstmove.tables.oski_rules import BANS

BOARDS = {f"{hexagon.cell_count(r)} cells": r for r in range(1, hexagon.MAX_RADIUS + 1)}
MOST_CELLS = hexagon.cell_count(hexagon.MAX_RADIUS)
LONGEST = {"any": None} | {str(letters): letters for letters in range(3, MOST_CELLS + 1)}


def lists_of(results: Sequence[Result]) -> dict[str, Path | None]:
    return word_lists(results, folder().parent)


def choose_rules(
    results: Sequence[Result], *, radius: int | None = None, komi: float = 0, **more: Any
) -> tuple[Words, OskiRules]:
    """Folded away, since the usual ones suit most people. With no radius, that is a choice too."""
    lists = lists_of(results)
    with st.expander("Words and rules"), row():
        name = choose("Word list", named(list(lists)), "words", **more)
        longest = choose("Longest word", LONGEST, "longest", **more)
        rules = {
            "radius": radius or choose("Board", BOARDS, "cells", "19 cells", **more),
            "min_neighbours": choose("Letters to touch", {"2": 2, "1": 1}, "touch", **more),
            "word_ban": choose(
                "Words banned", {BANS[b]: b for b in WORD_BANS[::-1]}, "ban", **more
            ),
            "min_word_length": choose(
                "Shortest word", {"3": 3, "2": 2, "4": 4}, "shortest", **more
            ),
        }
    return Words.named(name, lists, longest), OskiRules.model_validate(rules | {"komi": komi})


def rules_address(words: str, longest: int | None, rules: OskiRules) -> dict[str, str]:
    """The query that makes `choose_rules` give these."""
    return {
        "words": words,
        "longest": str(longest) if str(longest) in LONGEST else "any",
        "touch": str(rules.min_neighbours),
        "ban": BANS[rules.word_ban],
        "shortest": str(rules.min_word_length),
    }


def choose_komi(usual: float = 0) -> float:
    label, about = "Komi", "Points added to first's final score."
    typed = st.number_input(
        label, -20.0, 20.0, float(usual), 0.5, "%g", "komi", about, width=150, **IN_ADDRESS
    )
    return round(2 * typed) / 2


def choose_effort(label: str, *, or_none: bool = False) -> Effort | None:
    options: dict[str, Effort | None] = {"Off": None} if or_none else {}
    about = " ".join(f"{name} {effort}." for name, effort in EFFORTS.items())
    return switch(label, options | EFFORTS, "search", help=about)


def choose_way(ways: Ways) -> Transcript:
    """The words of a game may fit the board in several ways."""
    if len(ways.games) == 1 and ways.are_all:
        return ways.games[0]
    numbered = {str(number): way for number, way in enumerate(ways.games, 1)}
    fitting = f"{len(ways.games)}{' or more' * (not ways.are_all)}"
    about = "The words alone do not say which was played, and the costs can differ."
    return choose(f"Placing, of {fitting} that fit", numbered, "way", help=about)


def _choose_ply(game: Transcript) -> int:
    if not (last := len(game.plays)):
        return 0

    def go(ply: int) -> None:
        st.session_state["ply"] = ply

    if st.session_state.setdefault("stepped", str(game)) != str(game):
        st.session_state["stepped"], st.session_state["ply"] = str(game), last
    with row():
        buttons = st.container(horizontal=True, width="content", gap="xsmall")
        ply: int = st.slider("Ply", 0, last, last, key="ply", **IN_ADDRESS)
    for label, to in {"Start": 0, "Back": ply - 1, "Next": ply + 1, "End": last}.items():
        buttons.button(label, disabled=to == ply or not 0 <= to <= last, on_click=go, args=(to,))
    return ply


def show_game(
    game: Transcript,
    answer: DeltaGenerator,
    *,
    is_over: bool,
    comments: oski_games.Comments = (),
    address: Mapping[str, str],
) -> None:
    """A ply at a time. `address` is that of its words and rules."""
    ply = _choose_ply(game)
    said = f"{oski_games.standing(game, is_over=is_over)} {oski_games.step_sentence(game, ply)}"
    say(answer, said, oski_games.costs_sentence(comments) if comments else "")
    left, right = st.columns([2, 3], gap="large")
    with left:
        show_hexes(step_board(game, ply))
    with right:
        show_chart(score_chart(game, ply), "First's lead by ply")
        if not (so_far := game.until(ply)).is_ended:
            position = {"board": so_far.board, "played": " ".join(so_far.words)}
            link("best_plays", "The best plays from here", {**address, **position})
    show_sheet(oski_games.plies_sheet(game, ply, comments), "OSKI game")
    note(
        "A word runs along its arrows from the thick ring. The new letter's cell is outlined, and "
        "each cell has a tint of the side that filled it. Scores in the table are before komi.",
        "A cost is the lead given up against the best play, as far as the search looked."
        * bool(comments),
    )
