source: Math Lair
citation: The Math Lair's page on tic-tac-toe and its variations.

claims:
  - {claim: Tic-tac-toe with best play, published: draw, ours: [best play, tic-tac-toe]}
  - {claim: Three in a row on 4×4 is won by, published: first, ours: [best play, "{board: [4, 4]}"]}
  - {claim: "Three in a row on a larger board, 4×5, is won by", published: first, ours: [best play, "{board: [4, 5]}"]}
  - {claim: "Three in a row on a larger board, 5×5, is won by", published: first, ours: [best play, "{board: [5, 5]}"]}
  - {claim: Drawing replies to the centre (the corners), published: 1 3 7 9, ours: [drawing replies, "5"]}
  - {claim: Drawing replies to a corner (the centre), published: "5", ours: [drawing replies, "1", "3", "7", "9"]}
  - {claim: A side has several drawing replies, published: "yes", ours: [has several drawing replies, "2", "4", "6", "8"]}
  - {claim: "Against best play, some opening is better than another", published: "no", ours: [openings differ]}
  - {claim: Best openings against a random opponent (the corners), published: 1 3 7 9, ours: [best against random]}
  # The page puts the next five as questions, and hints at the answers.
  - {claim: Magic Square has a winning strategy (implied), published: "yes", ours: [has winner, magic-square]}
  - {claim: Hot is tic-tac-toe in disguise (implied), published: "yes", ours: [is tic tac toe, hot]}
  - {claim: "So is Hot with FISH, SOUP and the rest (implied)", published: "yes", ours: [is tic tac toe, hot-fish]}
  - {claim: So is Fifteen (implied), published: "yes", ours: [is tic tac toe, fifteen]}
  - {claim: "Fifteen's numbers, laid on the board, make a magic square (implied)", published: "yes", ours: [is magic square, fifteen]}
  - {claim: "Races to make a set that second wins, among those solved here", published: "0", ours: [races won by second]}
