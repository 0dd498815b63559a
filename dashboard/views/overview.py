from controls import link
from layout import begin, show

from firstmove.findings import overview

# By a word of the question.
FURTHER = {
    "edge in OSKI": ("margins", "See the margins"),
    "komi": ("komi", "See every komi"),
    "best play": ("explore", "Click through these games"),
    "Harary": ("animals", "See every animal"),
    "proved": ("challenge", "Try to beat a proof"),
    "skill": ("matches", "Compare the players"),
    "put down": ("convergence", "Watch the estimates settle"),
    "cat's game": ("cats_game", "Name a move"),
    "published": ("claims", "See every claim"),
}

results, answer = begin(overview.QUESTION)
summary, *findings = overview.overview(results)
show(summary, answer)
for finding in findings:
    show(finding)
    for words, (page, label) in FURTHER.items():
        if words in finding.question:
            link(page, label, {})
