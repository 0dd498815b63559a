import streamlit as st
from layout import begin, lacking, note_deep, pick, say

from firstmove.charts.oski import openers_chart
from firstmove.kinds.oski_openers import OskiOpeners
from firstmove.tables import openers
from firstmove.tables.arms import runs

results = begin("Does the opener matter?")
found = runs(results, OskiOpeners) or lacking("`oski_openers`")

answer = st.container()
left, right = st.columns([1, 2])
with left:
    run = pick("Experiment", found)
table = openers.opener_leads(run)
chosen = right.multiselect("Find openers", table["opener"].sort().to_list())
with answer:
    say(openers.openers_sentence(run, table))
marked = chosen or [table["opener"][0], table["opener"][-1]]
st.altair_chart(openers_chart(table, openers.overall_lead(run).value, marked), width="stretch")
st.caption(
    "The dashed line is the mean over all openers. The intervals are widened for their number "
    "(Bonferroni), so that all of them hold at once 95 times in 100."
)

points = {"lead": "Second's mean lead", "low": "Interval from", "high": "Interval to"}
columns = {
    name: st.column_config.NumberColumn(text, format="%.2f") for name, text in points.items()
}
st.dataframe(
    table.filter(table["opener"].is_in(chosen)) if chosen else table,
    column_config={"rank": "Rank", "opener": "Opener", **columns},
    hide_index=True,
)
note_deep([run])
