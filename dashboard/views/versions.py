import streamlit as st
from controls import choose, row
from layout import ask, begin, folder, note, say, show, show_sheet

from firstmove.present import versions
from firstmove.study.results import Result, Results

results, answer = begin(versions.QUESTION)
with row():
    in_order = sorted(results, key=lambda result: result.is_deep)
    current = choose("Experiment", {result.name: result for result in in_order}, "experiment")
    older = [it for it in Results(folder()).versions(current.name) if it != current]
    stored = {versions.version_name(it, it is current): it for it in [current, *older]}
    result = choose("Version", stored, "version")
    rivals = [it for it in [current, *older] if it != result]
    rivals += [it for it in in_order if it.kind == result.kind and it is not current]
    options = {versions.version_name(it, it in results): it for it in rivals}
    nothing: dict[str, Result | None] = {"nothing": None}
    other = choose(
        "Compare with", nothing | options, "against", next(iter(options)) if older else None
    )
provenance = versions.provenance(result, other)
say(answer, *provenance.answers)
if other:
    for finding in versions.comparison(result, other):
        show(finding)
    ask("How was each one made?")
show_sheet(provenance.sheet, "Provenance")
note(*provenance.notes)

answer = ask("How do I reproduce it?")
if result is current:
    say(answer, "In its study's folder, run this. If nothing has changed, it finds this version.")
    st.code(versions.command(result), "sh")
if definition := versions.definition(result):
    note(
        f"Whatever has become of that config, you can save this as {versions.SAVED_AS} and run it."
    )
    st.code(definition, "yaml", wrap_lines=True)
    st.code(f"firstmove run --config {versions.SAVED_AS} --results again", "sh")
else:
    note("Its manifest.json has every parameter, but they can't be written back as one sweep.")

if not older:
    note("It has one version here. Change its config and run it, and another appears beside it.")
show(versions.every_result(results))
