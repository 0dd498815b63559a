source: Collins
citation: "Edward D. Collins, “How large of an advantage does Player #2 have in OSKI?”, 2010."

# A setting is the longest word known, then first's player if it is not greedy.
tables:
  - settings: ["9", "8", "7", "6", "5"]
    games: [262, 800, 1650, 3500, 4500]
    rows:
      First wins: ["17 (6.49%)", "35 (4.38%)", "29 (1.76%)", "16 (0.46%)", "3 (0.07%)"]
      Second wins: ["209 (79.77%)", "677 (84.62%)", "1,492 (90.42%)", "3,197 (91.34%)", "3,819 (84.87%)"]
      Draw: ["36 (13.74%)", "88 (11.00%)", "129 (7.82%)", "287 (8.20%)", "678 (15.07%)"]
      First's mean score: ["55.06", "53.55", "50.45", "45.28", "38.87"]
      Second's mean score: ["57.09", "55.57", "52.19", "46.52", "39.76"]
      First leads at halftime: ["3 (1.15%)", "8 (1.00%)", "13 (0.79%)", "10 (0.29%)", "2 (0.04%)"]
      Second leads at halftime: ["244 (93.13%)", "749 (93.62%)", "1,554 (94.18%)", "3,224 (92.11%)", "3,821 (84.91%)"]
      Level at halftime: ["15 (5.73%)", "43 (5.38%)", "83 (5.03%)", "266 (7.60%)", "677 (15.04%)"]
      First's mean halftime score: ["23.40", "23.15", "22.69", "21.30", "18.87"]
      Second's mean halftime score: ["25.46", "25.20", "24.47", "22.54", "19.76"]
      First's wins by 1: ["10 (58.82%)", "24 (68.57%)", "21 (72.41%)", "13 (81.25%)", "2 (66.67%)"]
      First's wins by 2: ["5 (29.41%)", "10 (28.57%)", "5 (17.24%)", "3 (18.75%)", "1 (33.33%)"]
      First's wins by 3: ["1 (5.88%)", "1 (2.86%)", "3 (10.34%)", "0 (0.00%)", "0 (0.00%)"]
      First's wins by 4: ["0 (0.00%)", "0 (0.00%)", "0 (0.00%)", "0 (0.00%)", "0 (0.00%)"]
      First's wins by 5 or more: ["1 (5.88%)", "0 (0.00%)", "0 (0.00%)", "0 (0.00%)", "0 (0.00%)"]
      Second's wins by 1: ["55 (26.32%)", "160 (23.63%)", "445 (29.83%)", "2,149 (67.22%)", "3,653 (95.65%)"]
      Second's wins by 2: ["45 (21.53%)", "225 (33.23%)", "743 (49.80%)", "957 (29.93%)", "165 (4.32%)"]
      Second's wins by 3: ["55 (26.32%)", "170 (25.11%)", "246 (16.49%)", "84 (2.63%)", "1 (0.03%)"]
      Second's wins by 4: ["28 (13.40%)", "84 (12.41%)", "50 (3.35%)", "7 (0.22%)", "0 (0.00%)"]
      Second's wins by 5 or more: ["26 (12.44%)", "38 (5.61%)", "8 (0.54%)", "0 (0.00%)", "0 (0.00%)"]
      First's last word is longer: ["75 (29.63%)", "183 (22.88%)", "134 (8.12%)", "38 (1.09%)", "2 (0.04%)"]
      Second's last word is longer: ["66 (25.19%)", "129 (16.12%)", "70 (4.24%)", "20 (0.57%)", "0 (0.00%)"]
      Last words tie: ["121 (46.18%)", "488 (61.00%)", "1,446 (87.64%)", "3,442 (98.45%)", "4,498 (99.96%)"]
  # His second table also repeats the 8-letter column above, figure for figure.
  - settings: ["8 rare-letter"]
    games: [1300]
    rows:
      First wins: ["199 (15.31%)"]
      Second wins: ["846 (65.08%)"]
      Draw: ["255 (19.62%)"]
      First's mean score: ["50.98"]
      Second's mean score: ["52.09"]
      First leads at halftime: ["27 (2.08%)"]
      Second leads at halftime: ["1,073 (82.54%)"]
      Level at halftime: ["200 (15.38%)"]
      First's mean halftime score: ["22.13"]
      Second's mean halftime score: ["23.59"]
      First's wins by 1: ["122 (61.31%)"]
      First's wins by 2: ["55 (27.64%)"]
      First's wins by 3: ["16 (8.04%)"]
      First's wins by 4: ["5 (2.51%)"]
      First's wins by 5 or more: ["1 (0.50%)"]
      Second's wins by 1: ["328 (38.77%)"]
      Second's wins by 2: ["265 (31.32%)"]
      Second's wins by 3: ["155 (18.32%)"]
      Second's wins by 4: ["70 (8.27%)"]
      Second's wins by 5 or more: ["28 (3.31%)"]
      First's last word is longer: ["389 (29.92%)"]
      Second's last word is longer: ["176 (13.54%)"]
      Last words tie: ["735 (56.54%)"]
      Paths at ply 1: ["188.78"]
      Paths at ply 2: ["268.90"]
      Paths at ply 3: ["404.20"]
      Paths at ply 4: ["477.41"]
      Paths at ply 5: ["595.25"]
      Paths at ply 6: ["641.47"]
      Paths at ply 7: ["711.54"]
      Paths at ply 8: ["690.51"]
      Paths at ply 9: ["723.39"]
      Paths at ply 10: ["666.96"]
      Paths at ply 11: ["649.40"]
      Paths at ply 12: ["564.39"]
      Paths at ply 13: ["524.81"]
      Paths at ply 14: ["411.27"]
      Paths at ply 15: ["340.90"]
      Paths at ply 16: ["199.50"]

games:
  first chance 1: SAP PASS PASES PEASES PLEASES PLEASERS PLEASURES PLEASURED REASSURED TREASURED REASSURES RESAMPLES TRESSURES SIMPLESSE MASTERLY SESAMOID PROMISERS
  first chance 2: CIT ETIC TELIC TICKLE ICKLEST TRICKLES TRICKLETS STRICKLED BRICKLES ARTICLES BARMIEST PRICKLED COMPARTED DOCILEST ARTICLED COOMIEST UTRICLES
  first chance 3: SIP PIRS SCRIP SCRIMP CRIMPS SCRUMPS SCRUMPIES CRUMPIEST SCRUMMIES CRUMMIEST SCRUMMIER SPAMMIEST CLUMPIEST CLUMPISH JAMMIEST PESSIMUM LUMMIEST
  first chance 4: PED DEEP SPEED DEPOSE REPOSED REPOSTED RESPOTTED REPLOTTED BESPOTTED REPOTTED BESOTTED CRESTED CABRESTO ALLOTTEES SCALLOPER ESCALLOPS STEDDIES
  first chance 5: BET BEAT BLEAT OBLATE BOBLET BOMBLET BOMBILATE BOBTAIL OBLIGATE OBLIGATO OBLIGATI LITIGATE LITIGATOR MITIGATOR ORBITAL LOBELIA BORNITE
  first chance 6: PES PECS SEPIC APICES PLAICES SPECIAL ALLSPICES SPADICES ILLAPSES DIALLISTS PALLIATES TAILPIECE RASPIEST PALLIATOR LAPSTONES NOSEPIECE MEDALLIST
  first chance 7: KAW WANK KNAWE WEAKEN WAKENER REWAKENS REAWAKENS REAWAKES REAWAKED SNEAKED REWAKES REWASHED NAKEDEST SNATCHED SWATCHES SWITCHED STITCHED
  first chance 8: COD DOCS COSED CLOSED DULCOSE COLLUDES COLLUDERS OCCLUDERS CLOSURED OCCLUDED UNCLOUDED CONCLUDER UNSOUNDED CONCLUDED RESOUNDED OCCLUDENT FLOUNDERS
  first chance 9: RAD DARI TRIAD AIRTED DETRAIN URINATED RUMINATED RUMINATES SEPTARIUM MINARETED SEPTARIAN MIRANDISE LAMINATES LAMINATED DESIGNATE SETTERING RETEARING
  game 253: YIN NIXY DIXY DINS DINTS VINTS VENDS FINDS HENDS WHETS NIDES ENDED OXIDS EDIFY BYDED TOXIN MYXO
  game 2242: VUM MUX HUM UMPH GUMP GRUMP RUMPS SMUGS MURAS FARMS RASPS GURSH CHUGS MARGS ICHS FICHU FASH
  game 524: FIX FAIX WAIF WUXIA FIAR RAWIN XENIA EXINE RAINE WINED FARER AINEE MINED TWINE FIRER IMINE NEEMB
  game 88: MIZ ZIMB BIMA AMBIT TIMBAL TIMBRAL TOMBAL RABBITO FRABBIT RABBITY RABBITRY RABBITER BIOMETRY ALGOMETRY OBITER HOBBITRY BIZZY
  WASP after SAW: SAW WASP
  WASP after WAS: WAS WASP

# From his prose. `count` is the entry of his tables that a percentage restates.
claims:
  - {claim: Openers in SOWPODS, published: "1,153", ours: [openers]}
  - {claim: WASP can follow the opener SAW, published: "yes", ours: [legal, "9", WASP after SAW]}
  - {claim: WASP can follow the opener WAS, published: "no", ours: [legal, "9", WASP after WAS]}
  - {claim: "Some positions offer over 1,000 plays", published: "yes", ours: [paths exceed, "1000"]}
  - {claim: Second's lowest rate of wins (9 letters), published: 79%, count: 209, of: 262, ours: [row, "9", Second wins]}
  - {claim: Second's highest rate of wins (6 letters), published: 91%, count: 3197, of: 3500, ours: [row, "6", Second wins]}
  - {claim: Second's mean lead grows with the vocabulary, published: "yes", ours: [lead grows, "5", "6", "7", "8", "9"]}
  - {claim: Second's mean lead (9 letters), published: "2", of: 262, ours: [lead, "9"]}
  - {claim: Second's mean lead (8 letters), published: "2", of: 800, ours: [lead, "8"]}
  - {claim: Second's wins by 3 or 4 (9 letters), published: 39%, count: 83, of: 209, ours: [row, "9", Second's wins by 3, Second's wins by 4]}
  - {claim: Second's wins by 3 or 4 (8 letters), published: 37%, count: 254, of: 677, ours: [row, "8", Second's wins by 3, Second's wins by 4]}
  - {claim: "Second leads at halftime more often than it wins, at each vocabulary", published: "yes", ours: [leads more than wins, "5", "6", "7", "8", "9"]}
  - {claim: "First's wins by 1 or 2 (all five vocabularies; his 94 of 100, as a round figure)", published: 90%, count: 94, of: 100, round_figure: true, ours: [pooled, wins, First's wins by 1, First's wins by 2]}
  - {claim: Games that first wins by 4 or more (all five vocabularies), published: "1", count: 1, of: 10_712, ours: [pooled, games, First's wins by 4, First's wins by 5 or more]}
  - {claim: "9-letter words in a game (623 in 262 games, or 21.62% of 11 chances)", published: "2.378", of: 262, ours: [words per game, "9", "9"]}
  - {claim: Games with a 9-letter word at the first chance, published: "9", count: 9, of: 262, ours: [length at ply, "9", "9", "6"]}
  - {claim: "First's wins, as the update quotes them (8 letters)", published: 4.28%, count: 35, of: 800, ours: [row, "8", First wins]}
  - {claim: "First's wins, as the update quotes them (8 letters, rare-letter first)", published: 15.1%, count: 199, of: 1300, ours: [row, 8 rare-letter, First wins]}
  - {claim: "First's wins after 800 games (8 letters, rare-letter first)", published: 15.88%, of: 800, ours: [row, 8 rare-letter, First wins]}
  - {claim: "Second's wins after 800 games (8 letters, rare-letter first)", published: 64.50%, of: 800, ours: [row, 8 rare-letter, Second wins]}
  - {claim: "First's mean score after 800 games (8 letters, rare-letter first)", published: "51.11", of: 800, ours: [row, 8 rare-letter, First's mean score]}
  - {claim: "More paths are available at plies 2 to 16 when first is not playing rare letters", published: "yes", ours: [more paths, "8", 8 rare-letter]}

  # His two guesses.
  - {claim: "Words past 9 letters barely change second's share of wins", published: "yes", ours: [long words and wins]}
  - {claim: "Words past 9 letters barely change second's mean lead", published: "yes", ours: [long words and lead]}
  - {claim: "Looking ahead on its last move raises first's mean lead", published: "yes", ours: [last move helps, first]}
  - {claim: "Looking ahead on its last move does not raise second's", published: "yes", ours: [last move is no help, second]}

  # From what he says of the games that he prints.
  - {claim: "First-chance game 1 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 1]}
  - {claim: "First-chance game 2 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 2]}
  - {claim: "First-chance game 3 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 3]}
  - {claim: "First-chance game 4 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 4]}
  - {claim: "First-chance game 5 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 5]}
  - {claim: "First-chance game 6 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 6]}
  - {claim: "First-chance game 7 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 7]}
  - {claim: "First-chance game 8 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 8]}
  - {claim: "First-chance game 9 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", first chance 9]}
  - {claim: "Game 88 is legal, and each word is a longest one", published: "yes", ours: [greedy, "9", game 88]}
  - {claim: "Game 253 is legal, and each word is a longest one", published: "yes", ours: [greedy, "5", game 253]}
  - {claim: "Game 2242 is legal, and each word is a longest one", published: "yes", ours: [greedy, "5", game 2242]}
  - {claim: "Game 524 is legal, and each word is a longest one", published: "yes", ours: [greedy, "5", game 524]}
  - {claim: "Plies in a game", published: "16", ours: [plies, "9", first chance 1]}
  - {claim: "The first ply that can make a 9-letter word (second's third move)", published: "6", ours: [first chance, "9", first chance 1]}
  - {claim: "The first ply that can make a 9-letter word (once called Black's third move)", published: "5", elsewhere: "6", ours: [first chance, "9", first chance 1]}
  - {claim: "Plies that can make a 9-letter word", published: "11", ours: [chances, "9", first chance 1]}
  - {claim: "Second's score in first-chance game 9", published: "66", ours: [score, "9", first chance 9, second]}
  - {claim: "The most that second can score with words to 9 letters", published: "66", ours: [ceiling, "9", first chance 9]}
  - {claim: "Game 88: first's lead with two moves each to go", published: "-1", ours: [lead after, "9", game 88, "12"]}
  - {claim: "Game 88: first's lead after ALGOMETRY", published: "8", ours: [lead after, "9", game 88, "13"]}
  - {claim: "Game 88: the longest replies to ALGOMETRY", published: "OBITER", ours: [longest words, "9", game 88, "14"]}
  - {claim: "Game 88: first's lead after OBITER", published: "2", ours: [lead after, "9", game 88, "14"]}
  - {claim: "Game 88: the longest length on offer at the last ply", published: "5", ours: [longest length, "9", game 88, "16"]}
  - {claim: "Game 88: how many words have that length", published: "4", ours: [longest count, "9", game 88, "16"]}
  - {claim: "Game 88: first's final lead", published: "5", ours: [lead after, "9", game 88, "16"]}
  - {claim: "Game 253: the longest words at ply 15", published: "EXINE OXIDE TOXIN", ours: [longest words, "5", game 253, "15"]}
  - {claim: "Game 253: the longest length on offer at the last ply", published: "4", ours: [longest length, "5", game 253, "16"]}
  - {claim: "Game 2242: the longest words at ply 15", published: "FICHU", ours: [longest words, "5", game 2242, "15"]}
  - {claim: "Game 2242: the longest length on offer at the last ply", published: "4", ours: [longest length, "5", game 2242, "16"]}
  - {claim: "Game 524: the longest length on offer after WUXIA", published: "4", ours: [longest length, "5", game 524, "4"]}
  - {claim: "Game 524: first's lead at halftime", published: "1", ours: [lead after, "5", game 524, "8"]}
  - {claim: "Game 524: first's final lead", published: "1", ours: [lead after, "5", game 524, "16"]}
