"""Drawn boards that can be clicked, and what the pages that play share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import streamlit as st
from controls import keep
from layout import offer_picture
from streamlit.components.v2 import component

from firstmove.cli.dashboard import is_warm

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def show_board(markup: str, on_click: Callable[[int], None] = lambda _: None) -> None:
    """One on a page. `markup` is not cleaned, so it must come from the package's templates."""

    def clicked() -> None:
        if (target := st.session_state["drawing"].get("clicked")) is not None:
            on_click(int(target))

    mount = component("board", html='<div class="drawing"></div>', js=_SCRIPT, isolate_styles=False)
    mount(data=str(markup), key="drawing", on_clicked_change=clicked)


def show_hexes(svg: str, on_click: Callable[[int], None] = lambda _: None) -> None:
    show_board(svg, on_click)
    offer_picture("OSKI board", lambda: svg)


def thinking() -> AbstractContextManager[None]:
    """It shows only if the wait is long."""
    if is_warm():
        return st.spinner("Thinking, or compiling a game for its first use…", show_time=True)
    return st.spinner("Compiling the engines. This takes about a minute, once.", show_time=True)


def undo_and_restart(key: str, before: str | None) -> None:
    """For a game kept in the address. `before` is the game a turn ago, if there was one."""
    back, again = ":material/undo:", ":material/restart_alt:"
    st.button("Take back", icon=back, disabled=before is None, on_click=keep, args=(key, before))
    is_new = key not in st.query_params
    st.button("Start again", icon=again, disabled=is_new, on_click=keep, args=(key,))
