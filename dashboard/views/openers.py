from controls import choose_run, choose_some, row
from layout import begin, lacking, show

from firstmove.findings import oski
from firstmove.kinds.oski_openers import OskiOpeners
from firstmove.tables.arms import runs

results, answer = begin(oski.OPENERS)
found = runs(results, OskiOpeners) or lacking("`oski_openers`")
with row():
    run = choose_run(found)
    names = run.table("margins")["opener"].unique().sort().to_list()
    chosen = choose_some("Find openers", names, "openers")
show(oski.each_opener(run, chosen), answer)
