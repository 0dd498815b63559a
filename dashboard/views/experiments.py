import streamlit as st
from controls import address_of, choose, choose_arm, link, row
from layout import ask, begin, note, offer_table, say, show

from firstmove.findings import by_kind
from firstmove.tables import headings
from firstmove.tables.arms import all_runs
from firstmove.tables.convergence import converging
from firstmove.tables.estimates import describe, with_estimates
from firstmove.tables.stored_games import runs_with_games

results, answer = begin("What did an experiment find?")
with row():
    in_order = sorted(results, key=lambda result: result.is_deep)
    result = choose("Experiment", {result.name: result for result in in_order}, "experiment")
    arms = all_runs(result)
    run = choose_arm(arms) if arms else None

first, *others = by_kind.findings_of(run) if run else [by_kind.unknown(result)]
show(first, answer)
with row():
    link("versions", "Its provenance", {"experiment": result.name})
    if run and converging([result]):
        link("convergence", "Its convergence", address_of(run))
    if run and runs_with_games([result]):
        link("board", "Its stored games", address_of(run))
for finding in [*others, by_kind.sweep(arms) if arms[1:] else None]:
    show(finding)

about = ask("What is stored?")
name = choose("Table", {headings.heading(name): name for name in result.manifest.tables}, "table")
table = with_estimates(result, name) if run else result.table(name)
if described := describe(result, name):
    say(about, f"{described.about} ({described.basis.capitalize()}.)")
st.dataframe(headings.for_people(run.arm.own_rows(table) if run else table), hide_index=True)
offer_table(f"{result.name} {name}", lambda: table)
note("The files hold every setting, under the column names that programs use.")
