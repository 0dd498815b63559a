from collections.abc import Sequence
from typing import Any

import address
from controls import address_of, choose_some, row, text
from layout import begin, show

from firstmove.present.claims import VERDICTS, citations
from firstmove.present.ledger import QUESTION, claims_finding
from firstmove.study.results import Run


def address_for(name: str, behind: Sequence[Run[Any]]) -> str:
    own = (address_of(run) for run in behind if run.result.name == name)
    return address.of("experiments", next(own, {"experiment": name}))


results, answer = begin(QUESTION)
with row():
    sources = choose_some("Source", list(citations()), "source", placeholder="All", width=300)
    verdicts = choose_some("Verdict", VERDICTS, "verdict", placeholder="All", width=300)
    words = text("Words in the claim", "find", width=300)
show(claims_finding(results, address_for, sources, verdicts, words), answer)
