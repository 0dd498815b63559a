# yaml-language-server: $schema=workflow/schemas/config.schema.json
# The experiments that `make` runs. Add your own: docs/config.md lists every kind and parameter.

seed: 3720  # the Riddler article's own

experiments:
  # The Riddler: five X and four O are put on the board at random. Who has three in a row?
  random_fill:
    kind: random_fill
    board: [3, 3]
    in_a_row: 3
    pieces: {x: 5, o: 4}
    games: 100_000_000  # a hundred times the games gives one more decimal place
    replicates: 1_000
    replicate_games: 100_000
    events:  # each side's number of lines: 2 is exactly two, 1+ is one or more
      Only X has a line: {x: 1+, o: 0}
      X has a line: {x: 1+}
      O has no line: {o: 0}
      O has a line: {o: 1+}
      X has two lines: {x: 2}
      Both have a line: {x: 1+, o: 1+}
      X has a row: {x: 1+, lines: rows}
      X has a column: {x: 1+, lines: columns}
      X has the main diagonal: {x: 1+, lines: main-diagonal}
      X has the other diagonal: {x: 1+, lines: anti-diagonal}

  # The NSA's puzzle: both sides move at random. First counted exactly, then played out.
  random_play_exact:
    kind: count
    sweep:
      game:
        - tic-tac-toe
        - {board: [4, 4], in_a_row: 3}
        - {board: [4, 4], in_a_row: 4}

  # How often is a random game a draw, as the board grows? Exact, and then beside a simulation.
  draws_by_size_exact:
    kind: count
    sweep:
      game:
        - {board: [5, 5], in_a_row: 5}
        - {board: [6, 6], in_a_row: 6}
        - {board: [7, 7], in_a_row: 7}

  draws_by_size:
    kind: match
    games: 1_000_000
    sweep:
      game:
        - {board: [3, 3], in_a_row: 3}
        - {board: [4, 4], in_a_row: 4}
        - {board: [5, 5], in_a_row: 5}
        - {board: [6, 6], in_a_row: 6}
        - {board: [7, 7], in_a_row: 7}

  random_play:
    kind: match
    game: tic-tac-toe
    players: [random, random]
    games: 100_000_000
    track_breakdowns: true
    replicates: 1_000
    replicate_games: 100_000

  # The two puzzles again from other seeds, to overlay on the runs above.
  random_fill_seeds:
    kind: random_fill
    games: 10_000_000
    events:
      Only X has a line: {x: 1+, o: 0}
    sweep: {seed: [1, 2, 3, 4]}

  random_play_seeds:
    kind: match
    games: 10_000_000
    sweep: {seed: [1, 2, 3, 4]}

  # Name any turn and any square: is there a drawn game with that move?
  cats_game:
    kind: cats_game

  # Math Lair's variants: who wins each with best play?
  variants:
    kind: solve
    max_nodes: 2_000_000  # enough for all but the last three; deep.yaml proves Qubic
    search_openings: true
    sweep:
      game: &variants
        - tic-tac-toe
        - your-choice
        - magic-square
        - {variant: magic-square, numbers: odd-even}  # Graham's form
        - last-one-wins
        - misere
        - drawbridge
        - {variant: drawbridge, wants_set: second}
        - movable-markers
        - {variant: movable-markers, slide: one-step}
        - hot
        - hot-fish
        - fifteen
        - {board: [3, 3, 3]}
        - qubic
        - ultimate
        - {variant: ultimate, won_boards: playable}

  # And when both sides move at random?
  variants_at_random:
    kind: match
    games: 500_000
    sweep: {game: *variants}

  # Ultimate with won boards playable is a win for first. The usual rule is open, so count its start.
  ultimate_proved:
    kind: prove
    game: {variant: ultimate, won_boards: playable}

  ultimate_counts:
    kind: move_counts
    game: ultimate
    plies: 8

  draws_proved:
    kind: prove
    sweep:
      game:
        - tic-tac-toe
        - {board: [4, 4], in_a_row: 4}
        - {board: [4, 6], in_a_row: 4}
        - {board: [5, 5], in_a_row: 4}
        - {board: [5, 5], in_a_row: 5}

  # Why are Hot and Fifteen in a list of tic-tac-toe's variants?
  disguises:
    kind: isomorphism
    other: tic-tac-toe
    sweep:
      game: [hot, hot-fish, fifteen]

  # m,n,k games: k in a row on m×n.
  in_a_row:
    kind: solve
    search_openings: true
    sweep:
      game:
        - {board: [3, 3], in_a_row: 3}
        - {board: [3, 4], in_a_row: 3}
        - {board: [3, 4], in_a_row: 4}
        - {board: [3, 5], in_a_row: 3}
        - {board: [3, 5], in_a_row: 4}
        - {board: [3, 5], in_a_row: 5}
        - {board: [4, 4], in_a_row: 3}
        - {board: [4, 4], in_a_row: 4}
        - {board: [4, 5], in_a_row: 3}
        - {board: [4, 5], in_a_row: 4}
        - {board: [4, 5], in_a_row: 5}
        - {board: [5, 5], in_a_row: 3}
        - {board: [5, 5], in_a_row: 4}
        - {board: [5, 5], in_a_row: 5}
        - {board: [6, 5], in_a_row: 4}
        - {board: [3, 3], in_a_row: 3, goal: avoid}
        - {board: [3, 4], in_a_row: 3, goal: avoid}
        - {board: [3, 4], in_a_row: 4, goal: avoid}
        - {board: [4, 4], in_a_row: 3, goal: avoid}
        - {board: [4, 4], in_a_row: 4, goal: avoid}

  # Harary's animals: which shapes can first force, on what board, and how soon?
  animals:
    kind: animals
    cells: 8  # or name some instead, as in shapes: [skinny, '###/#..']

  # Does first's edge grow or shrink with skill? A player without square brackets takes every
  # seat. Stronger players are slower, so they get fewer games.
  skill_quick:
    kind: match
    games: 20_000
    sweep:
      game: &skill_games [tic-tac-toe, ultimate, qubic]
      players: [win-or-block, {name: mcts, simulations: 10}]

  skill_mcts_100:
    kind: match
    games: 4_000
    players: {name: mcts, simulations: 100}
    sweep: {game: *skill_games}

  skill_mcts_1000:
    kind: match
    games: 500
    players: {name: mcts, simulations: 1_000}
    sweep: {game: *skill_games}

  skill_perfect:
    kind: match
    game: tic-tac-toe
    games: 100_000
    sweep:
      players:
        - {name: perfect, error_rate: 50%}
        - {name: perfect, error_rate: 20%}
        - {name: perfect, error_rate: 5%}
        - perfect

  # Four in a row for three to six players: what is each seat worth?
  seats:
    kind: match
    game: multi-player
    games: 100_000
    sweep:
      game.board: [[10, 10], [15, 15], unbounded]
      game.players: [3, 4, 5, 6]

  seats_with_blocking:
    kind: match
    game: multi-player
    players: win-or-block
    games: 10_000
    sweep:
      game.board: [[10, 10], unbounded]
      game.players: [3, 4, 5, 6]

  # Games in plain Python, from examples/. This one has scores, and so margins and a fair komi.
  dots_and_boxes:
    kind: balance
    game: examples/dots_and_boxes.py
    sweep:
      game.columns: [1, 2]

  dots_and_boxes_bot:
    kind: match
    game: examples/dots_and_boxes.py
    players: [{file: examples/bot.py, playouts: 2}, random]
    games: 200

  # A game of real size, with no graph: its rules are translated into machine code.
  kalah:
    kind: balance
    game: examples/kalah.py
    games: 600
    games_per_round: 4

  # And this one has chance. How much is the first roll worth, with best play?
  pig:
    kind: solve
    game: examples/pig.py
    sweep:
      game.target: [10, 20, 30, 100]

  # A puzzle for one player. How often can the box be shut, and by what strategy?
  shut_the_box:
    kind: solve
    game: examples/shut_the_box.py

  # The same by playing: each curve settles on its exact value.
  shut_the_box_played:
    kind: match
    game: examples/shut_the_box.py
    games: 20_000
    sweep:
      players: [perfect, {file: examples/highest_tiles.py}, random]

  # And how much does that rule of thumb give away?
  shut_the_box_rule:
    kind: grade
    game: examples/shut_the_box.py
    bot: examples/highest_tiles.py

  # A game with hidden cards. What is it worth to bet first, and how often should one bluff?
  kuhn:
    kind: solve
    game: examples/kuhn.py

  # The same by playing that strategy. First's loss is second's gain, so the margin is twice it.
  kuhn_played:
    kind: match
    game: examples/kuhn.py
    players: [perfect, perfect]
    games: 1_000_000

  # Collins's first table: OSKI at his five vocabularies, and on the whole list.
  oski_vocabulary:
    kind: oski_selfplay
    games: 50_000  # shares to within half a point
    sweep:
      max_word_length: [5, 6, 7, 8, 9, any]

  # His second table: first defends with the rarest letter that makes a longest word.
  oski_rare_letter:
    kind: oski_selfplay
    games: 50_000
    max_word_length: 8
    count_paths: true
    sweep:
      players: [[greedy, greedy], [rare-letter, greedy]]

  # He guessed that looking ahead on the last move would help only first.
  oski_last_move:
    kind: oski_selfplay
    games: 10_000
    sample: 10
    sweep:
      players:
        - [greedy, greedy]
        - [{endgame: 2}, greedy]  # the last two plies are one move for each side
        - [greedy, {endgame: 2}]
        - [greedy, {endgame: 3}]

  # What komi is fair as the players get better? deep.yaml goes on from here.
  oski_skill:
    kind: oski_selfplay
    games: 3_000
    sample: 10
    sweep:
      players: [rare-letter, look-ahead, {name: look-ahead, endgame: 4}]

  oski_players:
    kind: oski_tournament
    games: 400  # for each pairing, in each order
    players: [greedy, rare-letter, endgame, look-ahead, {name: look-ahead, endgame: 4}]

  # What is knowing more words worth, between greedy players?
  oski_words_known:
    kind: oski_tournament
    games: 3_000
    players:
      - greedy
      - {lexicon: twl06}
      - {max_word_length: 9}
      - {max_word_length: 7}
      - {share: 50%}
      - {share: 10%}

  # How much hangs on our reading of the rules? This is the setting in which Collins counted paths.
  oski_rules:
    kind: oski_selfplay
    games: 5_000
    max_word_length: 8
    players: [rare-letter, greedy]
    count_paths: true
    sample: 10
    sweep:
      rules.min_neighbours: [2, 1]
      rules.word_ban: [both, containing, repeats]

  # The games that Collins prints, rebuilt from their words to check what he says of them.
  collins_games_9:
    kind: oski_replay
    max_word_length: 9
    records:
      first chance 1: SAP PASS PASES PEASES PLEASES PLEASERS PLEASURES PLEASURED REASSURED TREASURED REASSURES RESAMPLES TRESSURES SIMPLESSE MASTERLY SESAMOID PROMISERS
      first chance 2: CIT ETIC TELIC TICKLE ICKLEST TRICKLES TRICKLETS STRICKLED BRICKLES ARTICLES BARMIEST PRICKLED COMPARTED DOCILEST ARTICLED COOMIEST UTRICLES
      first chance 3: SIP PIRS SCRIP SCRIMP CRIMPS SCRUMPS SCRUMPIES CRUMPIEST SCRUMMIES CRUMMIEST SCRUMMIER SPAMMIEST CLUMPIEST CLUMPISH JAMMIEST PESSIMUM LUMMIEST
      first chance 4: PED DEEP SPEED DEPOSE REPOSED REPOSTED RESPOTTED REPLOTTED BESPOTTED REPOTTED BESOTTED CRESTED CABRESTO ALLOTTEES SCALLOPER ESCALLOPS STEDDIES
      first chance 5: BET BEAT BLEAT OBLATE BOBLET BOMBLET BOMBILATE BOBTAIL OBLIGATE OBLIGATO OBLIGATI LITIGATE LITIGATOR MITIGATOR ORBITAL LOBELIA BORNITE
      first chance 6: PES PECS SEPIC APICES PLAICES SPECIAL ALLSPICES SPADICES ILLAPSES DIALLISTS PALLIATES TAILPIECE RASPIEST PALLIATOR LAPSTONES NOSEPIECE MEDALLIST
      first chance 7: KAW WANK KNAWE WEAKEN WAKENER REWAKENS REAWAKENS REAWAKES REAWAKED SNEAKED REWAKES REWASHED NAKEDEST SNATCHED SWATCHES SWITCHED STITCHED
      first chance 8: COD DOCS COSED CLOSED DULCOSE COLLUDES COLLUDERS OCCLUDERS CLOSURED OCCLUDED UNCLOUDED CONCLUDER UNSOUNDED CONCLUDED RESOUNDED OCCLUDENT FLOUNDERS
      first chance 9: RAD DARI TRIAD AIRTED DETRAIN URINATED RUMINATED RUMINATES SEPTARIUM MINARETED SEPTARIAN MIRANDISE LAMINATES LAMINATED DESIGNATE SETTERING RETEARING
      game 88: MIZ ZIMB BIMA AMBIT TIMBAL TIMBRAL TOMBAL RABBITO FRABBIT RABBITY RABBITRY RABBITER BIOMETRY ALGOMETRY OBITER HOBBITRY BIZZY
      WASP after SAW: SAW WASP
      WASP after WAS: WAS WASP

  collins_games_5:
    kind: oski_replay
    max_word_length: 5
    records:
      game 253: YIN NIXY DIXY DINS DINTS VINTS VENDS FINDS HENDS WHETS NIDES ENDED OXIDS EDIFY BYDED TOXIN MYXO
      game 2242: VUM MUX HUM UMPH GUMP GRUMP RUMPS SMUGS MURAS FARMS RASPS GURSH CHUGS MARGS ICHS FICHU FASH
      game 524: FIX FAIX WAIF WUXIA FIAR RAWIN XENIA EXINE RAINE WINED FARER AINEE MINED TWINE FIRER IMINE NEEMB
