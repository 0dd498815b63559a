from controls import choose_run, row
from layout import begin, lacking, show

from firstmove.findings import oski
from firstmove.kinds.oski_tournament import OskiTournament
from firstmove.tables.arms import runs

results, answer = begin(oski.PLAYERS)
found = runs(results, OskiTournament) or lacking("`oski_tournament`")
with row():
    run = choose_run(sorted(found, key=lambda run: run.is_deep))
show(oski.players(run), answer)
show(oski.pairings(run))
