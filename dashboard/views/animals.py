from controls import choose, choose_run, link, row
from layout import ask, begin, lacking, show

from firstmove.findings import animals, games
from firstmove.kinds.prove import Prove
from firstmove.solvers.verdicts import WINNER
from firstmove.tables.animals import Menagerie, menageries
from firstmove.tables.arms import runs

SHOWN_PROOFS = 16

results, answer = begin(animals.QUESTION)
found, proofs = menageries(results), runs(results, Prove)[:SHOWN_PROOFS]
if not found and not proofs:
    lacking("`animals` or `prove`")

if found:
    with row():
        run = choose_run(found) if found[1:] else found[0]
    menagerie = Menagerie.of(run)
    show(animals.winners(run), answer)
    if shapes := {menagerie.animals[shape]["name"]: shape for shape in menagerie.shapes(WINNER)}:
        answer = ask(animals.BOARDS)
        show(animals.boards(menagerie, choose("Animal", shapes, "animal", [*shapes][-1])), answer)
    for finding in animals.open_animals(menagerie):
        show(finding)
if proofs:
    show(games.proofs(proofs, "Which games are proved?"))
link("challenge", "Try to beat a proof", {})
if found:
    show(animals.pairings(menagerie))
    show(animals.every_animal(menagerie))
