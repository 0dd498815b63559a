import streamlit as st
from boards import show_hexes
from controls import (
    IN_ADDRESS,
    address_of,
    choose,
    choose_arm,
    choose_experiment,
    link,
    row,
    switch,
    toggle,
)
from layout import begin, lacking, note, say, show, show_chart

from firstmove.charts.hex_board import step_board
from firstmove.charts.outcomes import CLICKED
from firstmove.findings import margins
from firstmove.oski.scoring import STAGES
from firstmove.oski.transcript import score_phrase
from firstmove.tables import oski, stored_games
from firstmove.tables.headlines import selfplay_experiments, widest

SIDE_BY_SIDE = 6


def open_clicked() -> None:
    for point in st.session_state["bars"].selection.get(CLICKED, []):
        st.session_state["lead"] = f"{point['lead']:+}"


results, answer = begin(margins.QUESTION)
experiments = selfplay_experiments(results) or lacking("`oski_selfplay`")

with row():
    arms = choose_experiment([run for same in experiments for run in same])
    run = choose_arm(arms, widest(arms))
    stage = switch("Lead", {name.capitalize(): name for name in STAGES}, "stage")
    counts = switch("Figures", {"Percentages": False, "Counts": True}, "figures")
with row():
    has_own = any(arm.parameters.rules.komi for arm in arms)
    label = "Komi for first, on top of the experiment's own" if has_own else "Komi for first"
    komi = st.slider(f"{label}, in points", -10.0, 10.0, 0.0, 0.5, "%g", "komi", **IN_ADDRESS)
    published = toggle("Collins's figures", "collins", on=True)

left, right = st.columns([5, 2], gap="large")
with right:
    shares = oski.margin_shares(run, stage)
    leads = {f"{lead:+}": lead for lead in shares["lead"]}
    usual = f"{shares.sort('games')['lead'][-1]:+}"
    lead = choose("A game with first's lead, before komi", leads, "lead", usual)
    if name := stored_games.games_by_lead(run, stage).get(lead):
        (game,) = stored_games.stored_games(run)[name].ways().games
        show_hexes(step_board(game, len(game.plays)))
        score = score_phrase(game.steps[-1].scores, game.rules.komi + komi)
        note(f"{name}. It ends {score}: {game}")
        link("board", "Step through this game", address_of(run) | {"game": name})
    else:
        note("No stored game had this lead at that stage. Every final lead has one.")
with left:
    finding = margins.margins(run, stage, komi, counts=counts, chosen=lead)
    say(answer, *finding.answers)
    show_chart(finding.charts[0], finding.question, key="bars", on_select=open_clicked)
    note("Click a margin to open a game that had it.", *finding.notes)

start = arms.index(run) // SIDE_BY_SIDE * SIDE_BY_SIDE
beside = arms[start : start + SIDE_BY_SIDE]
show(margins.collins_table(beside, komi, counts=counts, published=published))
if beside != arms:
    note(f"These are the {len(beside)} settings around the chosen one, of {len(arms):,}.")
if beside[1:] and toggle("Chart these settings side by side", "all"):
    show(margins.side_by_side(beside, stage, komi, counts=counts))
show(margins.words(run))
