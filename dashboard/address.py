"""The page's address, which names all that the page shows: every control, and the results.

Streamlit's own binding leaves defaults out, drops a name that it does not know, and adds to the
browser's history at every change. So the address is read when a page opens, held here, and written
back whole.
"""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st
from streamlit.components.v2 import component

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
RESULTS = "results"


def read(page: str) -> None:
    state = st.session_state
    if state.get("page") != page:
        is_mounted = "page" in state
        state.clear()  # or controls of the same name would take the last page's values
        state["page"], state["is mounted"] = page, is_mounted
        state["held"] = {key: st.query_params.get_all(key) for key in st.query_params}
    state["named"], state["was worked"] = {}, state.pop("is worked", False)


def held(key: str) -> list[str] | None:
    found: list[str] | None = st.session_state["held"].get(key)
    return found


def was_worked() -> bool:
    """Whether a control has just changed, which may rightly leave another's value behind."""
    return bool(st.session_state["was worked"])


def hold(key: str, texts: list[str] | None) -> None:
    st.session_state["held"][key], st.session_state["is worked"] = texts, True


def name(key: str, texts: list[str]) -> None:
    """Say what this page shows."""
    st.session_state["held"][key] = st.session_state["named"][key] = texts


def keep(key: str, text: str | None = None) -> None:
    """From a callback: change what a key stands for, or leave it to its default."""
    hold(key, None if text is None else [text])


def kept(key: str, default: str = "") -> str:
    """Something that has no control, such as a game's moves."""
    name(key, texts := held(key) or [default])
    return texts[-1]


def leave_out(key: str) -> None:
    st.session_state["held"].pop(key, None)
    st.session_state["named"].pop(key, None)


def of(page: str, query: Mapping[str, str]) -> str:
    """Of another page, on the same results."""
    results = {RESULTS: texts[-1]} if (texts := held(RESULTS)) else {}
    return f"{page}?{urlencode({**query, **results})}".removesuffix("?")


def write(*, is_whole: bool) -> None:
    """A page that stopped short has not drawn every control, so what was asked for stays."""
    state = st.session_state
    query = state["named"] if is_whole else {k: it for k, it in state["held"].items() if it}
    query = dict(sorted(query.items(), key=lambda item: item[0] == RESULTS))
    with st.container(key="address"):
        component("address", js=_SCRIPT)(data=urlencode(query, doseq=True), key="the address")
    # Until that script has run, this would add to the history.
    if state["is mounted"]:
        st.query_params.from_dict(query)
    state["is mounted"] = True
