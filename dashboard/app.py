"""The dashboard's entry point. Pages lay out what the package computes from results/."""

import streamlit as st

PAGES = {
    "overview": "Overview",
    "variants": "Variants",
    "matches": "Skill and seats",
    "convergence": "Convergence",
    "margins": "OSKI win margins",
    "random_play": "Random play",
    "claims": "Claims",
}

st.set_page_config(page_title="firstmove", layout="wide")
pages = [st.Page(f"views/{name}.py", title=title) for name, title in PAGES.items()]
st.navigation(pages, position="top").run()
