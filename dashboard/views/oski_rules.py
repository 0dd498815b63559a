import streamlit as st
from layout import begin, lacking, note_deep, say, show_table

from firstmove.charts.oski import paths_chart
from firstmove.claims.margin_table import published_paths
from firstmove.tables import oski_rules

results = begin("How much hangs on OSKI's rules?")
sweeps = oski_rules.rule_sweeps(results) or lacking("`oski_selfplay`, with a sweep of `rules`")

answer = st.container()
found = sweeps[st.selectbox("Experiment", list(sweeps), width=600)]
with answer:
    say(oski_rules.rules_sentence(found))
show_table(oski_rules.rules_table(found))
st.caption("We read the rules as: 19 cells, touch 2, ban containing or contained.")

paths = oski_rules.paths_by_ply(found)
if not paths.is_empty():
    st.subheader("Paths available at each ply", anchor=False)
    boards = paths["cells"].unique().sort().to_list()
    cells = st.radio("Cells", boards, horizontal=True) if len(boards) > 1 else boards[0]
    published = published_paths([run for run in found if run.parameters.rules.cells == cells])
    st.altair_chart(paths_chart(paths.filter(cells=cells), published), width="stretch")
    st.caption(
        "That a new letter must touch two others is inferred: we know of no source that says so."
        + (" The evidence is the rings, which are Collins's counts." if published else "")
    )
note_deep(found)
