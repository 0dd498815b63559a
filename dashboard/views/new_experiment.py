from typing import Any

import streamlit as st
from boards import thinking
from controls import IN_ADDRESS, choose, named, row
from layout import begin, folder, note, problem, say

from firstmove.basics.errors import UserError
from firstmove.study.experiment import KINDS
from firstmove.study.results import parameter_name
from firstmove.study.writing import Field, about, fields_of, filled, for_pasting
from firstmove.subjects import USUAL_KIND

LONGEST = 4_000  # an address can't hold much more


def ask_for(field: Field, kind: str, is_swept: bool) -> str:
    """What is typed, or nothing for the default."""
    label = parameter_name(field.path) + " (needed)" * (field.default is None)
    shared: dict[str, Any] = {"help": field.about or None, **IN_ADDRESS}
    if is_swept:
        key, example = f"{kind}.sweep.{field.path}", "Values to sweep, with commas"
        return str(st.text_input(label, "", LONGEST, key, placeholder=example, **shared))
    shared |= {"key": f"{kind}.{field.path}", "placeholder": field.default or ""}
    if field.choices:
        takes_others = field.takes_others
        return (
            st.selectbox(label, field.choices, None, accept_new_options=takes_others, **shared)
            or ""
        )
    text = st.text_area if field.is_long else st.text_input
    return text(label, max_chars=LONGEST, **shared) or ""


results, answer = begin("What would you like to find out?", needs_results=False)
with row():
    kind = choose("Kind", named(list(KINDS)), "kind", USUAL_KIND)
    name = st.text_input("Name", "my_experiment", 64, "name", width=240, **IN_ADDRESS)
    fields = {parameter_name(field.path): field for field in fields_of(KINDS[kind])}
    swept = st.multiselect("Parameters to sweep", list(fields), key=f"{kind}.sweep", **IN_ADDRESS)
note(
    about(kind),
    "A blank field keeps its default, shown in grey. Values are written as in YAML.",
)

left, right = st.columns([3, 2], gap="large")
typed: dict[str, str] = {}
sweep: dict[str, str] = {}
with left, st.grid(3, min_column_width=190):
    for label, field in fields.items():
        text = ask_for(field, kind, label in swept)
        (sweep if label in swept else typed)[field.path] = text

with right:
    try:
        with thinking():
            text, study = filled(name, kind, typed, sweep, folder().parent)
    except UserError as fault:
        say(answer, "This is not a valid experiment yet.")
        problem(str(fault))
        st.stop()
    ((name, arms),) = study.experiments.items()
    settings = f"{len(arms):,} settings" if arms[1:] else "one setting"
    say(answer, f"{name} is valid, with {settings}. Paste it at the end of config.yaml and run it.")
    st.code(for_pasting(text), "yaml", wrap_lines=True)
    st.code(f"firstmove run {name}", "sh")
    if name.casefold() in {result.name.casefold() for result in results}:
        problem(f"There is a result called {name} already. This would become its next version.")
    for warning in study.warnings:
        problem(warning)
    note("This page changes no file, and runs nothing.")
