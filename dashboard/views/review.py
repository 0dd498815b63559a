import streamlit as st
from boards import thinking
from controls import IN_ADDRESS, row
from layout import begin
from oski_parts import (
    choose_effort,
    choose_komi,
    choose_rules,
    choose_way,
    rules_address,
    show_game,
)

from firstmove.oski.posted import posted_game
from firstmove.oski.transcript import Transcript
from firstmove.play import oski_advice

EXAMPLE = "neb been beer green agree angry"

results, answer = begin("What did each play of your game cost?", needs_results=False)
label = "The opener, then each word"
typed = st.text_area(label, EXAMPLE, 68, 2_000, "game", **IN_ADDRESS)
controls = row()
with controls:
    effort, komi = choose_effort("Search"), choose_komi()
words, rules = choose_rules(results, komi=komi)
assert effort

with thinking():
    ways = Transcript.of_words(posted_game(typed), words.load(), rules)
with controls:
    game = choose_way(ways)
with thinking():
    comments = oski_advice.comments(game, words, effort)
    is_over = not oski_advice.has_play(game, words)
address = rules_address(words.name, words.longest, rules)
show_game(game, answer, is_over=is_over, comments=comments, address=address)
