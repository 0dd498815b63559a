source: Math Lair
citation: The Math Lair's page on tic-tac-toe and its variations.

claims:
  # Harary's animals. The page shows b and m in pictures; these are from OEIS A380597 and A380598.
  - {claim: "Elam: b, the side of the smallest square on which first wins", published: "1", ours: [smallest board, Elam]}
  - {claim: "Elam: m, first's moves on 1×1", published: "1", ours: [fewest moves, Elam, "1"]}
  - {claim: "Domino: b, the side of the smallest square on which first wins", published: "2", ours: [smallest board, Domino]}
  - {claim: "Domino: m, first's moves on 2×2", published: "2", ours: [fewest moves, Domino, "2"]}
  - {claim: "Tic: b, the side of the smallest square on which first wins", published: "4", ours: [smallest board, Tic]}
  - {claim: "Tic: m, first's moves on 4×4", published: "3", ours: [fewest moves, Tic, "4"]}
  - {claim: "El: b, the side of the smallest square on which first wins", published: "3", ours: [smallest board, El]}
  - {claim: "El: m, first's moves on 3×3", published: "3", ours: [fewest moves, El, "3"]}
  - {claim: "Elly: b, the side of the smallest square on which first wins", published: "4", ours: [smallest board, Elly]}
  - {claim: "Elly: m, first's moves on 4×4", published: "4", ours: [fewest moves, Elly, "4"]}
  - {claim: "Knobby: b, the side of the smallest square on which first wins", published: "5", ours: [smallest board, Knobby]}
  - {claim: "Knobby: m, first's moves on 5×5", published: "4", ours: [fewest moves, Knobby, "5"]}
  - {claim: "Tippy: b, the side of the smallest square on which first wins", published: "3", ours: [smallest board, Tippy]}
  - {claim: "Tippy: m, first's moves on 3×3", published: "5", ours: [fewest moves, Tippy, "3"]}
  - {claim: "Skinny: b, the side of the smallest square on which first wins", published: "7", ours: [smallest board, Skinny]}
  - {claim: "Skinny: m, first's moves on 7×7", published: "8", ours: [fewest moves, Skinny, "7"]}
  - {claim: "L: b, the side of the smallest square on which first wins", published: "7", ours: [smallest board, L]}
  - {claim: "L: m, first's moves on 7×7", published: "10", ours: [fewest moves, L, "7"]}
  - {claim: "Y: b, the side of the smallest square on which first wins", published: "7", ours: [smallest board, Y]}
  - {claim: "Y: m, first's moves on 7×7", published: "9", ours: [fewest moves, Y, "7"]}
  - {claim: "N: b, the side of the smallest square on which first wins", published: "6", ours: [smallest board, N]}
  - {claim: "N: m, first's moves on 6×6", published: "6", ours: [fewest moves, N, "6"]}
  - {claim: "Fatty, the 2×2 square, is a", published: loser, ours: [animal status, Fatty]}
  - {claim: Tetrominoes that are winners, published: "4", ours: [winners, "4"]}
  - {claim: Pentominoes that are winners, published: "3", ours: [winners, "5"]}
  - {claim: "Hexominoes that are winners, at most", published: "1", ours: [unpaired, "6"]}
  - {claim: Heptominoes that are winners, published: "0", ours: [winners, "7"]}
  - {claim: Heptominoes that hold no smaller loser, published: "0", ours: [free of losers, "7"]}
  - {claim: Heptominoes, published: "107", ours: [shapes of, "7"]}
