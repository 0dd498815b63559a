from controls import link, row
from layout import begin, note, show

from firstmove.findings import overview

results, answer = begin(overview.QUESTION)
lead, *others = overview.overview(results)
show(lead, answer)
note(overview.KEY)
for finding in others:
    show(finding)
with row():
    link("experiments", "Browse every experiment", {})
    link("claims", "See every claim", {})
    link("play_oski", "Play OSKI", {})
