import polars as pl
import streamlit as st
from layout import begin, lacking, note_deep, pick, say, show_margin_table, show_table

from firstmove.charts.outcomes import margin_chart, word_length_chart
from firstmove.claims.margin_table import margin_table
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.oski.scoring import STAGES
from firstmove.tables import oski
from firstmove.tables.arms import runs
from firstmove.tables.headlines import oski_sentence, prominence, widest

SIDE_BY_SIDE = 6

results = begin("By how much is OSKI won?")
experiments = {r.name: found for r in results if (found := runs([r], OskiSelfplay))}
if not experiments:
    lacking("`oski_selfplay`")

answer = st.container()
left, right = st.columns([1, 2], vertical_alignment="bottom")
names = sorted(experiments, key=lambda name: prominence(experiments[name]))
arms = experiments[left.selectbox("Experiment", names)]
stage = right.radio("Charts show", STAGES, format_func=str.capitalize, horizontal=True)
if len(arms) > SIDE_BY_SIDE:
    settings = {run.setting: run for run in arms}
    shown = st.multiselect("Settings", list(settings), list(settings)[:SIDE_BY_SIDE])
    arms = [settings[setting] for setting in shown] or arms[:1]
with answer:
    say(oski_sentence(widest(arms)))

margins = [oski.margin_shares(run, stage) for run in arms]
seen = pl.concat(margins)["margin"]
reach = min(seen), max(seen)
across = min(3, len(margins))
for index, table in enumerate(margins):
    if index % across == 0:
        row = st.columns(across)
    row[index % across].altair_chart(margin_chart(table, reach=reach), width="stretch")
st.caption("Orange: second is ahead. Grey: level. Blue: first is ahead.")

st.subheader("Beside Collins's tables", anchor=False)
st.caption(
    "**Our estimate**, then its 95% interval. Below it, where he ran the same setting, is "
    "*Collins's figure* from 2010. A margin is a share of that side's wins."
)
show_margin_table(margin_table(arms))

st.subheader("Words and notable games", anchor=False)
run = pick("Setting", arms, widest(arms))
st.altair_chart(word_length_chart(oski.length_shares(run)), width="stretch")
show_table(oski.notable_games(run))
note_deep(arms)
