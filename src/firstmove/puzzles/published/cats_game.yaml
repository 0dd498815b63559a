source: Cat's game
citation: "“A Cat's Game to Claim”, a code-golf challenge, and its answers."

claims:
  - {claim: Pairs of a turn and a square that some drawn game has, published: "81", ours: [possible moves]}
  - {claim: "Drawn games with turn 3 on square 5 (answer 7)", published: "4,608", ours: [cats games, "3", "5"]}
  - {claim: Final positions up to symmetry (answer 5), published: "3", ours: [drawn classes]}
  - {claim: "Classes among XOX/OXX/OXO, XOX/OOX/XXO and XXO/OOX/XXO (answer 5)", published: "3", ours: [classes among, XOXOXXOXO, XOXOOXXXO, XXOOOXXXO]}
  - {claim: "Example: 857932641 is drawn, with turn 3 on square 5", published: "yes", ours: [is cats game, "857932641", "3", "5"]}
  - {claim: "Example: 985231476 is drawn, with turn 5 on square 3", published: "yes", ours: [is cats game, "985231476", "5", "3"]}
  - {claim: "Example: 541762893 is drawn, with turn 7 on square 4", published: "yes", ours: [is cats game, "541762893", "7", "4"]}
  - {claim: "Example: 124635798 is drawn, with turn 1 on square 1", published: "yes", ours: [is cats game, "124635798", "1", "1"]}
  - {claim: "Example: 451762389 is drawn, with turn 9 on square 9", published: "yes", ours: [is cats game, "451762389", "9", "9"]}
  # Answer 2 counts turns and squares from 0; here they count from 1.
  - {claim: "Template 324651978 is drawn (answer 2)", published: "yes", ours: [is cats game, "324651978", "3", "1"]}
  - {claim: "Template 324691578 is drawn (answer 2)", published: "yes", ours: [is cats game, "324691578", "3", "1"]}
  - {claim: "Worked example 475362189 is drawn, with turn 7 on square 2 (answer 2)", published: "yes", ours: [is cats game, "475362189", "7", "2"]}
  - {claim: "Template 123465798 is drawn (answer 5)", published: "yes", ours: [is cats game, "123465798", "1", "1"]}
  - {claim: "Template 123457698 is drawn (answer 5)", published: "yes", ours: [is cats game, "123457698", "1", "1"]}
  - {claim: "The board of template 324651978 (answer 2)", published: XOO/OXX/XXO, ours: [marks, "324651978"]}
  - {claim: "OXX/XOO/XOX is a drawn board (answer 2)", published: "yes", ours: [is drawn board, OXX/XOO/XOX]}
  - {claim: "OXX/XXO/OOX is a drawn board (answer 2)", published: "yes", ours: [is drawn board, OXX/XXO/OOX]}
  - {claim: "The board of template 123465798, called the first pattern (answer 5)", published: XOX/OXX/OXO, elsewhere: XOX/OOX/XXO, ours: [marks, "123465798"]}
  - {claim: "The board of template 123457698, called the second pattern (answer 5)", published: XOX/OOX/XXO, elsewhere: XOX/OXX/OXO, ours: [marks, "123457698"]}
