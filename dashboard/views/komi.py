from controls import choose, choose_some, row
from layout import ask, begin, lacking, show, show_sheet

from firstmove.findings import oski, shelf
from firstmove.findings.base import sheet
from firstmove.tables import komi

results, answer = begin(oski.KOMI)
settings = shelf.komi_levels(results) or lacking("`oski_selfplay`, with one player in both seats")

with row():
    levels = choose("Words and rules", settings, "setting")
    players = {str(level.player): level for level in levels}
    usual = [str(level.player) for level in komi.one_for_each_depth(levels)]
    chosen = choose_some("Curves for", list(players), "curves", usual)
show(oski.fair_komi(levels, [level for name, level in players.items() if name in chosen]), answer)

ask(question := "Who wins at each komi?")
level = choose("Both play", dict(reversed(players.items())), "players")
show_sheet(sheet(komi.rates(level, komi.komi_range(levels))), question)
