from controls import choose_run, row
from layout import begin, lacking, show

from firstmove.kinds.count import AT_RANDOM, Count, at_random, drawn_boards
from firstmove.study.results import runs

results, answer = begin(AT_RANDOM)
counted = runs(results, Count) or lacking("`count`")
with row():
    run = choose_run(counted)
show(at_random(run), answer)
show(drawn_boards(run))
