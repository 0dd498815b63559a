import streamlit as st
from layout import begin, lacking, note_deep, say, show_table

from firstmove.charts.oski import komi_chart
from firstmove.tables import komi

results = begin("What komi is fair?")
settings = komi.by_setting(results) or lacking("`oski_selfplay`, with one player in both seats")

answer = st.container()
levels = settings[st.selectbox("Words and rules", list(settings), width=600)]
with answer:
    say(komi.komi_sentence(levels))
st.altair_chart(komi_chart(komi.curves(levels)), width="stretch")
show_table(komi.summary(levels))
st.caption(
    "Look-ahead 4 weighs four plies, its own included; endgame 5 plays the last five exactly. "
    "The fairest komi brings the two sides' wins nearest. Intervals and rival komis are at 95%."
)

st.subheader("The result at every komi", anchor=False)
players = {str(level.player): level for level in reversed(levels)}
level = players[st.selectbox("Both play", list(players), width=400)]
show_table(komi.rates(level, komi.komi_range(levels)))
note_deep(level.run for level in levels)
