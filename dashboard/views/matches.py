import streamlit as st
from layout import begin, lacking, say, show_table

from firstmove.charts.outcomes import edge_chart, outcome_bars
from firstmove.tables import matches

results = begin("What are skill and a seat worth?")
by_skill, by_seats = matches.by_skill(results), matches.by_seats(results)
if not by_skill and not by_seats:
    lacking("`match`, with players other than `random` or with more than two seats")

if by_skill:
    st.subheader("Does first's edge change with skill?", anchor=False)
    answer = st.container()
    games = {str(same[0].parameters.game): same for same in by_skill}
    found = games[st.selectbox("Game", list(games), width=400)]
    with answer:
        say(matches.skill_sentence(found))
    names = [matches.players_name(run.parameters) for run in found]
    left, right = st.columns(2, gap="large", vertical_alignment="bottom")
    left.altair_chart(edge_chart(matches.edges(found)), width="stretch")
    right.altair_chart(outcome_bars(matches.outcome_shares(found, names)), width="stretch")
    show_table(matches.matches_table(found, "Players", names))
    st.caption("One name plays both sides. The number after mcts is its playouts for each move.")

if by_seats:
    st.subheader("What is each seat worth, with three or more players?", anchor=False)
    answer = st.container()
    found = by_seats[st.selectbox("Players", list(by_seats), width=400)]
    with answer:
        say(matches.seats_sentence(found))
    names = [matches.game_name(run.parameters.game) for run in found]
    st.altair_chart(outcome_bars(matches.outcome_shares(found, names)), width="stretch")
    show_table(matches.matches_table(found, "Game", names))

st.caption(
    "First's edge is its wins less the last seat's, in every 100 games. An estimate has its 95% "
    "interval with it. The charts use exact chances where they are known."
)
