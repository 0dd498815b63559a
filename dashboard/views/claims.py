from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from controls import IN_ADDRESS, address_of, choose_some, row
from layout import begin, show

from firstmove.present.claims import VERDICTS, citations
from firstmove.present.ledger import QUESTION, claims_finding
from firstmove.study.results import Run


def address(name: str, behind: Sequence[Run[Any]]) -> str:
    own = (address_of(run) for run in behind if run.result.name == name)
    return f"experiments?{urlencode(next(own, {'experiment': name}))}"


results, answer = begin(QUESTION)
with row():
    sources = choose_some("Source", list(citations()), "source", placeholder="All", width=300)
    verdicts = choose_some("Verdict", VERDICTS, "verdict", placeholder="All", width=300)
    words = st.text_input("Words in the claim", key="find", width=300, **IN_ADDRESS)
show(claims_finding(results, address, sources, verdicts, words), answer)
