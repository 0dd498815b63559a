source: Riddler
citation: "“The Riddler: X's and O's—they haunt me”, juliangerez.com, 7 March 2020, on a puzzle from FiveThirtyEight."

claims:
  - {claim: X has a line and O has none, published: 49%, ours: [fill chance, 1+, "0", all]}
  - {claim: X has a line and O has none (simulated), published: 49%, of: 1_000_000, ours: [fill chance, 1+, "0", all]}
  - {claim: X has the main diagonal, published: 5/42, ours: [fill chance, 1+, any, main-diagonal]}
  - {claim: X has the main diagonal (simulated), published: "0.119", of: 1_000_000, ours: [fill chance, 1+, any, main-diagonal]}
  - {claim: X has the other diagonal, published: 5/42, ours: [fill chance, 1+, any, anti-diagonal]}
  - {claim: X has a row, published: 5/14, ours: [fill chance, 1+, any, rows]}
  - {claim: X has a row (simulated), published: "0.357", of: 1_000_000, ours: [fill chance, 1+, any, rows]}
  - {claim: X has a column, published: 5/14, ours: [fill chance, 1+, any, columns]}
  - {claim: The most rows that X can hold, published: "1", ours: [most lines, x, rows]}
  - {claim: The most lines that X can hold, published: "2", ours: [most lines, x, all]}
  - {claim: The most lines that O can hold, published: "1", ours: [most lines, o, all]}
  - {claim: Lines on the board, published: "8", ours: [total, winning sets]}
