import streamlit as st
from layout import begin, lacking, note_deep, pick, say, show_table

from firstmove.charts.oski import lead_grid_chart
from firstmove.kinds.oski_tournament import OskiTournament
from firstmove.tables import tournaments
from firstmove.tables.arms import runs

results = begin("What are skill and words worth in OSKI?")
found = runs(results, OskiTournament) or lacking("`oski_tournament`")

answer = st.container()
with st.container(width=400):
    run = pick("Tournament", sorted(found, key=lambda run: run.is_deep))
with answer:
    say(tournaments.tournament_sentence(run))
st.altair_chart(lead_grid_chart(tournaments.lead_grid(run)), width="stretch")
show_table(tournaments.lead_table(run))
st.caption(
    "The row's mean lead over the column, in points a game, with its 95% interval. Each opener "
    "is played from both seats, so the seat's edge cancels."
)

st.subheader("Seat by seat", anchor=False)
show_table(tournaments.seat_table(run))
note_deep([run])
