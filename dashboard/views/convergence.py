import polars as pl
import streamlit as st
from layout import begin, lacking, note_deep, pick, say, show_table

from firstmove.charts.convergence import coverage_chart, error_chart, running_chart
from firstmove.kinds.simulation import CheckedSimulation, Simulation
from firstmove.tables import convergence
from firstmove.tables.arms import runs

results = begin("How fast does a simulation settle?")
simulations = [run for run in runs(results, Simulation) if "events" in run.parameters.tables]
if not simulations:
    lacking("`random_fill`, `match` or `oski_selfplay`")
simulations.sort(key=lambda run: (not isinstance(run.parameters, CheckedSimulation), run.is_deep))

answer = st.container()
left, right = st.columns([1, 3])
with left:
    run = pick("Experiment", simulations)
with right:
    names = list(convergence.event_shares(run))
    events = st.multiselect("Events", names, convergence.main_events(run))
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    axis = st.radio("Axis", ["Log", "Linear"], horizontal=True, label_visibility="collapsed")
    early = st.toggle("First 1,000 games only")
    band = st.toggle("95% interval", value=True)
    exact = st.toggle("Exact value", value=True)
if not events:
    st.info("Pick at least one event.")
    st.stop()

with answer:
    say(convergence.settling_sentence(run, events[0]))
curves = convergence.running(run, events)
shown = curves.filter(pl.col("games") <= 1_000) if early else curves
if shown.is_empty():
    st.info("These events had no chance to happen in the first 1,000 games.")
else:
    st.altair_chart(
        running_chart(shown, events, log=axis == "Log", band=band, exact=exact), width="stretch"
    )
show_table(convergence.final_estimates(run, events))
st.caption("The intervals are Wilson's. By design, one in twenty misses the exact value.")
note_deep([run])

spread = convergence.spread(run, events)
if not spread.is_empty():
    st.subheader("How far do independent runs stray?", anchor=False)
    say(convergence.spread_sentence(spread))
    left, right = st.columns(2)
    left.altair_chart(error_chart(spread, events), width="stretch")
    right.altair_chart(coverage_chart(spread, events), width="stretch")
    st.caption("Left: dots are measured, and lines are √(p(1 − p)/n). Colours are as above.")
