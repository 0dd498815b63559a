from controls import choose_run, row
from layout import begin, lacking, show

from firstmove.findings import chance
from firstmove.kinds.count import Count
from firstmove.tables.arms import runs
from firstmove.tables.headlines import AT_RANDOM

results, answer = begin(AT_RANDOM)
counted = runs(results, Count) or lacking("`count`")
with row():
    run = choose_run(counted)
show(chance.at_random(run), answer)
show(chance.drawn_boards(run))
