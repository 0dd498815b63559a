"""The dashboard's entry point. Pages lay out what the package computes from results/."""

import streamlit as st
from layout import prepare, problem

from firstmove.basics.errors import UserError

SECTIONS = {
    "": {"overview": "Overview", "experiments": "Experiments", "convergence": "Convergence"},
    "OSKI": {
        "komi": "Fair komi",
        "margins": "Win margins",
        "tournaments": "Players and words",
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

st.set_page_config(page_title="firstmove", layout="wide")
pages = {
    section: [st.Page(f"views/{name}.py", title=title) for name, title in titles.items()]
    for section, titles in SECTIONS.items()
}
page = st.navigation(pages, position="top")
prepare(page.title)
try:
    page.run()
except UserError as fault:
    problem(f"{fault} {getattr(fault, 'rule', '')}".strip())
