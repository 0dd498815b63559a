"""The pages with an OSKI board, and what they share."""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st
from boards import show_hexes, thinking, undo_and_restart
from controls import (
    IN_ADDRESS,
    choose,
    choose_arm,
    choose_experiment,
    forgetting,
    keep,
    link,
    named,
    row,
    switch,
    toggle,
)
from layout import begin, folder, lacking, note, problem, say, show_chart, show_sheet
from streamlit.delta_generator import DeltaGenerator

from firstmove.basics.errors import UserError
from firstmove.oski import hexagon
from firstmove.oski.experiment import OskiGames, widest
from firstmove.oski.games import (
    Comments,
    costs_sentence,
    plies_sheet,
    ranking_sentence,
    ranking_sheet,
    runs_with_games,
    standing,
    step_sentence,
    stored_games,
    your_standing,
)
from firstmove.oski.hexagon import Choice, read_board
from firstmove.oski.pictures import hex_board, play_board, score_chart, step_board
from firstmove.oski.play import (
    EFFORTS,
    HELPER_NAME,
    Effort,
    Words,
    comments,
    has_play,
    list_name,
    match_with,
    opponents,
    ranking,
    word_lists,
)
from firstmove.oski.posted import posted_game, posted_words
from firstmove.oski.rule_changes import BANS
from firstmove.oski.rules import WORD_BANS, OskiRules
from firstmove.oski.transcript import Transcript, Ways
from firstmove.study.results import Result

EXAMPLE = "neb been beer green agree angry"
OFFERED = 100
USUAL_KOMI = 1.5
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
    comments: Comments = (),
    address: Mapping[str, str],
) -> None:
    """A ply at a time. `address` is that of its words and rules."""
    ply = _choose_ply(game)
    said = f"{standing(game, is_over=is_over)} {step_sentence(game, ply)}"
    say(answer, said, costs_sentence(comments) if comments else "")
    left, right = st.columns([2, 3], gap="large")
    with left:
        show_hexes(step_board(game, ply))
    with right:
        show_chart(score_chart(game, ply), "First's lead by ply")
        if not (so_far := game.until(ply)).is_ended:
            position = {"board": so_far.board, "played": " ".join(so_far.words)}
            link("best_plays", "The best plays from here", {**address, **position})
    show_sheet(plies_sheet(game, ply, comments), "OSKI game")
    note(
        "A word runs along its arrows from the thick ring. The new letter's cell is outlined, and "
        "each cell has a tint of the side that filled it. Scores in the table are before komi.",
        "A cost is the lead given up against the best play, as far as the search looked."
        * bool(comments),
    )


def board_page() -> None:
    results, answer = begin("How did a game of OSKI go?")
    found = runs_with_games(results) or lacking("`oski_selfplay` or `oski_replay`")
    with row():
        arms = choose_experiment(found)
        run = choose_arm(arms, widest(arms))
        games = stored_games(run)
        game = choose_way(choose("Game", games, "game").ways()) if games else None
        effort = choose_effort("Review", or_none=True)

    setting = run.parameters
    name = list_name(setting.lexicon, setting.skip_names)
    said: Comments = ()
    if game and effort:
        try:
            words = Words.named(name, lists_of(results), setting.max_word_length)
            with thinking():
                said = comments(game, words, effort)
        except UserError as fault:  # the game can still be stepped through
            problem(str(fault))
    if game:
        is_over = game.is_ended or isinstance(setting, OskiGames)
        address = rules_address(name, setting.max_word_length, setting.rules)
        show_game(game, answer, is_over=is_over, comments=said, address=address)
    else:
        say(answer, "This setting has no legal game stored.")


def review_page() -> None:
    results, answer = begin("What did each play of your game cost?", needs_results=False)
    label = "The opener, then each word"
    typed = st.text_area(label, EXAMPLE, 68, 2_000, "game", **IN_ADDRESS)
    controls = row()
    with controls:
        effort, komi = choose_effort("Search"), choose_komi()
    words, rules = choose_rules(results, komi=komi)
    assert effort

    with thinking():
        ways = Transcript.of_words(posted_game(typed), words.load(), rules)
    with controls:
        game = choose_way(ways)
    with thinking():
        said = comments(game, words, effort)
        is_over = not has_play(game, words)
    address = rules_address(words.name, words.longest, rules)
    show_game(game, answer, is_over=is_over, comments=said, address=address)


def best_plays_page() -> None:
    results, answer = begin("What is the best play here?", needs_results=False)
    with row():
        about = "Row by row, with a dot for each empty cell. Spaces between the rows are fine."
        example = "... .... .SAW. .... ..."
        typed = st.text_input("Board", example, 200, "board", help=about, width=300, **IN_ADDRESS)
        listed = st.text_input(
            "Words played, with the opener", "SAW", 2_000, "played", **IN_ADDRESS
        )
        effort = choose_effort("Search")
    assert effort
    board, radius = read_board(typed)
    played = tuple(posted_words(listed)) if listed.strip() else ()
    words, rules = choose_rules(results, radius=radius)
    with thinking():
        ranked = ranking(board, played, words, rules, effort)
    say(answer, ranking_sentence(ranked), ranked.doubt)

    left, right = st.columns([2, 3], gap="large")
    best_on_each = {play.cell: play for play, _ in reversed(ranked.plays)}
    offered = [*(play for play, _ in ranked.plays[:OFFERED]), *best_on_each.values()]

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
        show_sheet(ranking_sheet(ranked, play), "Best plays")
    note(
        "Click a dashed cell for the best play known there. The search covers every play, so none "
        "gains more than the first. Of the others, the longest are valued and the rest left open."
    )


def play_oski_page() -> None:
    results, answer = begin("Can you beat our players at OSKI?", needs_results=False)
    with row():
        anew = forgetting("game")
        player = choose("Opponent", opponents(results), "opponent", "greedy", **anew)
        seat = switch("You play", {"First": 0, "Second": 1}, "seat", **anew)
        komi = choose_komi(USUAL_KOMI)
        buttons = st.container(horizontal=True, width="content")
    words, rules = choose_rules(results, komi=komi, **anew)
    own = Words.named(player.lexicon, lists_of(results)) if player.lexicon else None

    with thinking():
        match = match_with(player, words, own)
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
    say(answer, f"{step_sentence(game, last)} {your_standing(game, seat)}")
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
                note(f"In your place, {HELPER_NAME} would play {hint}.")
        show_sheet(plies_sheet(game, last), "OSKI game")
        if not saw_all:
            note("Your opponent ran out of nodes on this play, and fell short of its depth.")
        if last and all(game.plays[:last]):
            query = {
                "game": str(game.until(last)),
                "komi": str(komi),
                "cells": f"{rules.cells} cells",
            }
            link(
                "review",
                "Review this game",
                rules_address(words.name, words.longest, rules) | query,
            )
    with left:
        show_hexes(step_board(game, last, [way.cell for way in ways]), place)
    note(
        f"Put one letter on an empty cell that touches at least {rules.min_neighbours} others, to "
        "spell a word along touching cells. It scores its length. Type it, and we find the cell."
    )
