source: OEIS
citation: The On-Line Encyclopedia of Integer Sequences, A008907 and A061526 to A061529.

claims:
  - claim: Tic-tac-toe positions up to symmetry, after each ply from 0 (A008907)
    published: 1 3 12 38 108 174 204 153 57 15
    ours: [by ply, up_to_symmetry]
  - {claim: "Games on 3×3 with 3 in a row", published: "255168", ours: [games on a square, "3", all]}
  - {claim: "Games that first wins on 3×3 with 3 in a row", published: "131184", ours: [games on a square, "3", first]}
  - {claim: "Games that second wins on 3×3 with 3 in a row", published: "77904", ours: [games on a square, "3", second]}
  - {claim: "Drawn games on 3×3 with 3 in a row", published: "46080", ours: [games on a square, "3", draw]}
  - {claim: "Games on 4×4 with 4 in a row", published: "15038733958272", ours: [games on a square, "4", all]}
  - {claim: "Games on 5×5 with 5 in a row", published: "12123953291699459229254400", ours: [games on a square, "5", all]}
  - {claim: "Games that first wins on 5×5 with 5 in a row", published: "1785076390861215319123200", ours: [games on a square, "5", first]}
  - {claim: "Games that second wins on 5×5 with 5 in a row", published: "1013669737707471716851200", ours: [games on a square, "5", second]}
  - {claim: "Drawn games on 5×5 with 5 in a row", published: "9325207163130772193280000", ours: [games on a square, "5", draw]}
