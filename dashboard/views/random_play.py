import streamlit as st
from layout import begin, lacking, pick, say, show_boards, show_table

from firstmove.charts.outcomes import ending_chart
from firstmove.kinds.count import Count
from firstmove.tables import counts
from firstmove.tables.arms import runs
from firstmove.tables.headlines import count_sentence

SHOWN_CLASSES = 6

results = begin("Who wins when both sides move at random?")
counted = runs(results, Count) or lacking("`count`")

answer = st.container()
run = pick("Game", counted)
with answer:
    say(count_sentence(run))
with st.container(horizontal=True, gap="large"):
    for figure, count in counts.totals(run).items():
        st.metric(figure.capitalize(), f"{count:,}", width="content")
st.caption("Every figure here is exact. Games differ in length, so they are not equally likely.")

left, right = st.columns(2, gap="large")
with left:
    st.subheader("By length", anchor=False)
    st.altair_chart(ending_chart(counts.endings(run)), width="stretch")
with right:
    st.subheader("By opening", anchor=False)
    show_table(counts.by_opening(run))
    st.caption("Squares count from 1, in reading order.")

classes = counts.drawn_classes(run)
if classes:
    st.subheader("Drawn boards", anchor=False)
    say(f"Drawn boards: {sum(map(len, classes)):,}. Up to symmetry: {len(classes):,}.")
for boards in classes[:SHOWN_CLASSES]:
    show_boards(boards, run.parameters.game.columns)
if len(classes) > SHOWN_CLASSES:
    st.caption(f"These are the first {SHOWN_CLASSES} classes. `firstmove show` prints them all.")
