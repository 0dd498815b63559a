"""The dashboard's entry point. Pages lay out what the package computes from results/."""

import oski_board
import oski_results
import streamlit as st
from layout import prepare, problem

from firstmove.basics.errors import UserError

SECTIONS = {
    "": {"overview": "Overview", "experiments": "Experiments", "convergence": "Convergence"},
    "OSKI": {
        "komi": "Fair komi",
        "margins": "Win margins",
        "tournaments": "Tournaments",
        "openers": "Openers",
        "oski_rules": "Rules",
    },
    "OSKI board": {
        "board": "Step through a game",
        "review": "Review your game",
        "best_plays": "Best plays",
        "play_oski": "Play OSKI",
    },
    "Tic-tac-toe and kin": {
        "variants": "Variants",
        "animals": "Animals and proofs",
        "matches": "Skill and seats",
        "random_play": "Random play",
    },
    "Play": {"explore": "Explore a game", "challenge": "Beat a proof", "cats_game": "Cat's game"},
    "Study": {"claims": "Claims", "versions": "Versions", "new_experiment": "New experiment"},
}

# The others are files in views/.
DRAWN_BY = {
    "komi": oski_results.komi_page,
    "margins": oski_results.margins_page,
    "openers": oski_results.openers_page,
    "oski_rules": oski_results.oski_rules_page,
    "board": oski_board.board_page,
    "review": oski_board.review_page,
    "best_plays": oski_board.best_plays_page,
    "play_oski": oski_board.play_oski_page,
}

st.set_page_config(page_title="firstmove", layout="wide")
pages = {
    name: st.Page(DRAWN_BY.get(name) or f"views/{name}.py", title=title, url_path=name)
    for titles in SECTIONS.values()
    for name, title in titles.items()
}
menu = {section: [pages[name] for name in titles] for section, titles in SECTIONS.items()}
page = st.navigation(menu, position="top")
prepare(page.title, pages)
try:
    page.run()
except UserError as fault:
    problem(f"{fault} {getattr(fault, 'rule', '')}".strip())
