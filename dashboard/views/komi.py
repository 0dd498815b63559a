import streamlit as st
from layout import begin, lacking, note_deep, say, show_table

from firstmove.charts.oski import komi_chart
from firstmove.tables import komi

results = begin("What komi is fair?")
settings = komi.by_setting(results) or lacking("`oski_selfplay`, with one player in both seats")

answer = st.container()
left, right = st.columns([1, 2])
levels = settings[left.selectbox("Words and rules", list(settings))]
players = {str(level.player): level for level in levels}
usual = [str(level.player) for level in komi.one_for_each_depth(levels)]
chosen = right.multiselect("Curves for", list(players), usual) or usual
with answer:
    say(komi.komi_sentence(levels))
curves = komi.curves([level for name, level in players.items() if name in chosen])
st.altair_chart(komi_chart(curves), width="stretch")
show_table(komi.summary(levels))
st.caption(
    "Look-ahead 4 weighs four plies, its own included; endgame 5 plays the last five exactly. "
    "The fairest komi brings the two sides' wins nearest. Intervals and rival komis are at 95%."
)

st.subheader("The result at every komi", anchor=False)
level = players[st.selectbox("Both play", list(players)[::-1], width=400)]
show_table(komi.rates(level, komi.komi_range(levels)))
note_deep(level.run for level in levels)
