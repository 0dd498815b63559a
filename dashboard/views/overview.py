from controls import link
from layout import begin, show

from firstmove.present import overview

results, answer = begin(overview.QUESTION)
summary, *findings = overview.overview(results)
show(summary, answer)
for finding in findings:
    show(finding)
    if finding.link:
        link(*finding.link, {})
