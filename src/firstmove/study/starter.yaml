# yaml-language-server: $schema=config.schema.json
# A firstmove study. `firstmove run` computes it, and `firstmove dashboard` shows it.
# Edit anything and run again: only what changed is recomputed.

seed: 3720  # the same seed gives the same numbers on any machine

experiments:
  # How fair is a game of your own? Its rules are in the Python file beside this one.
  my_game:
    kind: balance
    game: {file: nim.py, heaps: [3, 4, 5]}

  # Who wins with best play? `firstmove games` lists the built-in games.
  best_play:
    kind: solve
    sweep:  # any parameter can take a list of values here
      game:
        - tic-tac-toe
        - {board: [3, 4], in_a_row: 3, goal: avoid}
        - {numbers: 1-9, sum: 14}

  # Exact counts, and exact odds when both sides move at random.
  small_boards:
    kind: count
    sweep:
      game:
        - tic-tac-toe
        - {board: [3, 4], in_a_row: 3}
        - {board: [3, 4], in_a_row: 3, goal: avoid}

  # The same odds, estimated by playing. A hundred times the games gives one more decimal place.
  random_play:
    kind: match
    game: tic-tac-toe
    players: [random, random]  # or win-or-block, perfect, mcts
    games: 1_000_000
    replicates: 200  # further independent runs, to show how far an estimate strays

  # Pieces put down at random. 1+ means one line or more.
  random_fill:
    kind: random_fill
    board: [3, 3]
    pieces: {x: 5, o: 4}
    games: 1_000_000
    events:
      Only X has a line: {x: 1+, o: 0}
      Both have a line: {x: 1+, o: 1+}

  # The word game OSKI. The first run downloads the word list with pip.
  my_oski:
    kind: oski_selfplay
    games: 5_000
    max_word_length: 7         # leave out for the whole list
    lexicon: sowpods           # or twl06, or the path of a file with one word a line
    players: [greedy, greedy]  # or rare-letter, look-ahead, {name: look-ahead, endgame: 4}
    rules: {komi: 0}           # points added to first's score, such as 2.5
