from controls import choose, switch
from layout import ask, begin, lacking, show

from firstmove.findings import oski
from firstmove.tables import oski_rules

results, answer = begin(oski.RULES)
sweeps = oski_rules.rule_sweeps(results) or lacking("`oski_selfplay`, with a sweep of `rules`")
found = choose("Experiment", sweeps, "experiment")
show(oski.rules(found), answer)

if not (paths := oski_rules.paths_by_ply(found)).is_empty():
    answer = ask(oski.PATHS)
    boards = {f"{cells} cells": cells for cells in paths["cells"].unique().sort()}
    cells = switch("Board", boards, "cells") if len(boards) > 1 else min(boards.values())
    show(oski.paths(found, cells), answer)
