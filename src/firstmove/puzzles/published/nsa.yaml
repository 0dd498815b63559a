source: NSA
citation: The National Security Agency's Puzzle Periodical on random tic-tac-toe, after the film WarGames.

claims:
  - {claim: Random play ends in a draw, published: 8/63, ours: [random play, draw]}
  - {claim: The first X goes on a given square, published: 1/9, ours: [opening chance]}
  - {claim: "Orders of the nine squares, playing on past a win (9!)", published: "362,880", ours: [orders]}
  - {claim: Drawn games (16 × 4! × 5!), published: "46,080", ours: [drawn games]}
  - {claim: Drawn boards, published: "16", ours: [drawn boards]}
  - {claim: Orders that reach each drawn board (4! × 5!), published: "2,880", ours: [orders per drawn board]}
  - {claim: Drawn boards up to symmetry, published: "3", ours: [drawn classes]}
  - {claim: Boards in each of those classes, published: 4 + 4 + 8, ours: [class sizes]}
  - {claim: "Boards in the class with O on 1, 5, 6 and 8", published: "4", ours: [class size, OXXXOOXOX]}
  - {claim: Winner of the game 178294635, published: first, ours: [winner, "178294635"]}
