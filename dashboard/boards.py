"""Drawn boards that can be clicked, and what the pages that play share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import address
import streamlit as st
from address import keep
from controls import number, row
from layout import offer_picture
from streamlit.components.v2 import component

from firstmove.basics.files import digest
from firstmove.cli.dashboard import is_warm

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def show_board(markup: str, on_click: Callable[[int], None] = lambda _: None) -> None:
    """One on a page. `markup` is not cleaned, so it must come from the package's templates."""
    state, position = st.session_state, digest(str(markup))

    def clicked() -> None:
        drawn, target = state["drawing"].get("clicked") or ("", 0)
        if drawn == position:  # and not one that the game has left
            on_click(int(target))

    state["board turns"] = state.get("board turns", 0) + 1
    data = {"markup": str(markup), "position": position, "turn": state["board turns"]}
    mount = component("board", html='<div class="drawing"></div>', js=_SCRIPT, isolate_styles=False)
    mount(data=data, key="drawing", on_clicked_change=clicked)


def choose_ply(last: int, game: str) -> int:
    """Another `game` opens at its end."""
    if st.session_state.setdefault("stepped", game) != game:
        st.session_state["stepped"] = game
        address.leave_out("ply")
    if not last:
        return 0
    with row():
        buttons = st.container(horizontal=True, width="content", gap="xsmall")
        ply = int(number(st.slider, "Ply", "ply", last, 0, last))
    for label, to in {"Start": 0, "Back": ply - 1, "Next": ply + 1, "End": last}.items():
        is_idle = to == ply or not 0 <= to <= last
        buttons.button(label, disabled=is_idle, on_click=keep, args=("ply", str(to)))
    return ply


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
    is_new = not any(address.held(key) or ())
    st.button("Start again", icon=again, disabled=is_new, on_click=keep, args=(key,))
