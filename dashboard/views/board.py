from boards import thinking
from controls import choose, choose_arm, choose_experiment, row
from layout import begin, lacking, problem, say
from oski_parts import choose_effort, choose_way, lists_of, rules_address, show_game

from firstmove.basics.errors import UserError
from firstmove.findings.oski_games import Comments
from firstmove.kinds.oski_contest import OskiContest
from firstmove.play.word_lists import Words, list_name
from firstmove.tables import stored_games
from firstmove.tables.headlines import widest

results, answer = begin("How did a game of OSKI go?")
found = stored_games.runs_with_games(results) or lacking("`oski_selfplay` or `oski_replay`")
with row():
    arms = choose_experiment(found)
    run = choose_arm(arms, widest(arms))
    games = stored_games.stored_games(run)
    game = choose_way(choose("Game", games, "game").ways()) if games else None
    effort = choose_effort("Review", or_none=True)

setting = run.parameters
name = list_name(setting.lexicon, setting.skip_names)
comments: Comments = ()
if game and effort:
    try:
        words = Words.named(name, lists_of(results), setting.max_word_length)
        with thinking():
            from firstmove.play import oski_advice  # Numba is slow to import

            comments = oski_advice.comments(game, words, effort)
    except UserError as fault:  # the game can still be stepped through
        problem(str(fault))
if game:
    is_over = game.is_ended or isinstance(setting, OskiContest)
    address = rules_address(name, setting.max_word_length, setting.rules)
    show_game(game, answer, is_over=is_over, comments=comments, address=address)
else:
    say(answer, "This setting has no legal game stored.")
