import streamlit as st
from layout import begin, note_deep, say

from firstmove.charts.outcomes import outcome_bars
from firstmove.claims.ledger import ledger, tally_sentence
from firstmove.tables.headlines import headlines

results = begin("Who has the edge, and by how much?")
st.caption("A fraction is exact. An estimate has its 95% interval after it, in brackets.")

for headline in headlines(results):
    st.subheader(headline.question, anchor=False)
    for answer in headline.answers:
        say(answer)
    if not headline.outcomes.is_empty():
        st.altair_chart(outcome_bars(headline.outcomes), width="stretch")
    note_deep(headline.sources)

st.subheader("Do the published figures hold?", anchor=False)
say(tally_sentence(ledger(results)))
