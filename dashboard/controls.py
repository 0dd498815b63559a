"""Controls whose values stand in the page's address, so that a view can be shared."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st

from firstmove.present.markup import parts
from firstmove.study.results import Run, parameter_name, swept_values

AnyRun = TypeVar("AnyRun", bound=Run[Any])
Option = TypeVar("Option")

IN_ADDRESS: dict[str, Any] = {"bind": "query-params"}


def row() -> Any:
    """Controls side by side, wrapping on a narrow page."""
    return st.container(horizontal=True, vertical_alignment="bottom")


def _follow(key: str, default: Any, is_offered: Callable[[Any], bool]) -> None:
    """Another control may change this one's options. Then a default gives way to the new default.

    The address leaves defaults out, so it would otherwise stand for another view than this.
    """
    earlier = st.session_state.get(f"default of {key}", default)
    st.session_state[f"default of {key}"] = default
    held = st.session_state.get(key, default)
    if held != default and (held == earlier or not is_offered(held)):
        st.session_state[key] = default


def choose(
    label: str, options: Mapping[str, Option], key: str, first: str | None = None, **more: Any
) -> Option:
    names = list(options)
    width = min(440, max(150, 9 * len(label), 60 + 8 * max(map(len, names))))
    index = names.index(first) if first in names else 0
    _follow(key, names[index], names.__contains__)
    return options[st.selectbox(label, names, index, key=key, width=width, **IN_ADDRESS, **more)]


def choose_some(
    label: str, options: Sequence[str], key: str, usual: Sequence[str] = (), **more: Any
) -> list[str]:
    """The usual ones, if none is chosen."""
    _follow(key, list(usual), lambda held: set(held) <= set(options))
    chosen: list[str] = st.multiselect(
        label, options, usual, key=key, wrap=True, **IN_ADDRESS, **more
    )
    return chosen or list(usual)


def choose_range(label: str, stops: Sequence[str], key: str) -> tuple[str, str]:
    whole = stops[0], stops[-1]
    _follow(key, whole, lambda held: set(held) <= set(stops))
    low, high = st.select_slider(label, stops, whole, key=key, **IN_ADDRESS)
    return low, high


def switch(
    label: str, options: Mapping[str, Option], key: str, first: str | None = None, **more: Any
) -> Option:
    """Between a few options. Their names are Markdown, so they must be our own."""
    names = list(options)
    default = first or names[0]
    chosen = st.segmented_control(
        label, names, default=default, required=True, key=key, **IN_ADDRESS, **more
    )
    return options[chosen or default]


def toggle(label: str, key: str, *, on: bool = False) -> bool:
    return st.toggle(label, on, key=key, **IN_ADDRESS)


def named(names: Sequence[str]) -> dict[str, str]:
    return {name: name for name in names}


def choose_experiment(runs: Sequence[AnyRun]) -> list[AnyRun]:
    """The arms of one of these runs' experiments. The first run's is the default."""
    experiments: dict[str, list[AnyRun]] = {}
    for run in runs:
        experiments.setdefault(run.result.name, []).append(run)
    return choose("Experiment", experiments, "experiment")


def choose_arm(arms: Sequence[AnyRun], usual: AnyRun | None = None) -> AnyRun:
    """With a selector for each swept parameter."""
    swept = (usual or arms[0]).stored.swept
    for column in swept:
        values = swept_values(arms, column)
        first = next((name for name, value in values.items() if value == swept[column]), None)
        value = choose(parameter_name(column, swept), values, f"sweep.{column}", first)
        arms = [run for run in arms if run.stored.swept[column] == value]
    st.session_state["chosen"] = arms[:1]
    return arms[0]


def choose_run(runs: Sequence[AnyRun]) -> AnyRun:
    return choose_arm(choose_experiment(runs))


def address_of(run: Run[Any]) -> dict[str, str]:
    """The query that makes `choose_run` give this run."""
    sweep = {f"sweep.{it}": next(iter(swept_values([run], it))) for it in run.stored.swept}
    return {"experiment": run.result.name} | sweep


def keep(key: str, text: str = "") -> None:
    """Put in the address something that has no control, such as a game's moves."""
    if text:
        st.query_params[key] = text
    else:
        st.query_params.pop(key, None)


def forgetting(key: str) -> dict[str, Any]:
    """For a control whose change starts the game again."""
    return {"on_change": lambda: keep(key)}


def link(page: str, label: str, query: Mapping[str, str]) -> None:
    if not query:
        st.page_link(st.session_state["pages"][page], label=label, icon=":material/arrow_forward:")
        return
    # Streamlit's own link would drop whatever keys this page's controls use.
    st.html(parts().onward(label, f"{page}?{urlencode(query)}"), width="content")
