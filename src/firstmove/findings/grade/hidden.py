"""Tells a grade in a game with a view: how much a player can be exploited, where, and how."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from firstmove.findings.grade.hidden_report import HiddenGrade, ListedLeak, safest_settings
from firstmove.findings.grade.sweep import MOST_NAMED
from firstmove.findings.hidden.strategy import mix_in_words
from firstmove.hidden.describing import listed
from firstmove.hidden.exploiting import CONFIDENCE, Valuation
from firstmove.present.figures import bound_text
from firstmove.present.findings import Finding
from firstmove.present.tables import MOST_ROWS, Cell, Sheet, sheet_of

LONGEST_DENOMINATOR = 10_000  # past this, an exact figure is shown as a decimal
MOST_TOLD = 3  # situations in sentences

HEADINGS = {
    "score": "Mean score",
    "against_best_response": "Against its best response",
    "against_perfect": "Against perfect",
    "against_itself": "Against itself",
    "best_play": "With best play",
    "best_response": "A best response in its place",
    "gives_away": "Gives away",
}
MEASURE_NOTES = {
    "margin": "Each figure is the seat's mean margin: its score less the other's.",
    "share": "Each figure is the seat's share, which counts a win as 1 and splits a tie.",
    "score": "Each figure is the seat's mean score.",
}


def _decimal(number: Fraction, figure: Valuation) -> str:
    """Writes a number to the places that suit its figure, with two digits even of a tiny one."""
    places = 3 if figure.basis == "estimated" else 4
    scale = figure.high - figure.low if figure.basis == "estimated" else abs(figure.value)
    if scale:
        places = max(places, 1 - math.floor(math.log10(float(scale) or 1)))
    return f"{float(number):z.{min(places, 9)}f}"


def _is_short(figure: Valuation) -> bool:
    return figure.basis == "exact" and figure.value.denominator <= LONGEST_DENOMINATOR


def _how_known(figure: Valuation) -> str:
    if figure.basis == "estimated":
        return f"estimated, {_decimal(figure.low, figure)} to {_decimal(figure.high, figure)}"
    if figure.basis == "proved":
        within = max(figure.high - figure.value, figure.value - figure.low, Fraction(1, 10**9))
        return f"proved to within {bound_text(10.0 ** math.ceil(math.log10(within) - 1e-9))}"
    return str(figure.value) if _is_short(figure) else "rounded from exact"


def _amount(figure: Valuation) -> str:
    """Words a figure for a sentence."""
    if _is_short(figure):
        return str(figure.value)
    about = f"about {_decimal(figure.value, figure)}"
    return about if figure.basis == "exact" else f"{about} ({_how_known(figure)})"


def _cell(figure: Valuation) -> Cell:
    if figure.basis == "exact" and figure.value.denominator == 1:
        return Cell(str(figure.value))
    return Cell(_decimal(figure.value, figure), notes=[_how_known(figure)])


def hidden_headline(one: HiddenGrade) -> str:
    """Says in one sentence what the player gives away."""
    subject = f"In {one.grade.game}, {one.grade.bot}"
    losses = one.figures["gives_away"]
    if one.seats == 1:
        own, best = _amount(one.mean("score")), _amount(one.mean("best_play"))
        if not one.mean("gives_away").high:
            return f"{subject} has a mean score of {own}, as best play does."
        return f"{subject} has a mean score of {own}, and best play has {best}."
    by_seat = listed([f"{_amount(loss)} as {seat}" for seat, loss in losses.items()])
    is_sound = all(loss.basis == "exact" and not loss.value for loss in losses.values())
    if one.seats > 2:
        gain = f"nothing to its {one.measure}" if is_sound else f"to its {one.measure} {by_seat}"
        return f"{subject} has every seat. A best response in one of them would add {gain}."
    if is_sound:
        seats = "either seat" if len(losses) == 2 else f"the {one.grade.seat} seat"
        return f"{subject} cannot be exploited in {seats}: it is sure of best play's {one.measure}."
    return f"{subject} gives away a {one.measure} of {by_seat} against its best response."


def _notes(grades: Sequence[HiddenGrade]) -> list[str]:
    one = grades[0]
    notes = [MEASURE_NOTES[measure] for measure in dict.fromkeys(each.measure for each in grades)]
    if all(each.measure == "margin" and each.sums_to_zero for each in grades):
        notes[0] += " The scores add up to zero, so its own score is half of that."
    if one.seats == 2:
        notes.append(
            "The best response knows how often the player makes each move, but sees only its own "
            "view. What is given away is best play's figure, less that against the best response."
        )
    if one.seats > 2:
        notes.append("With three seats or more, there is no best play to set the player against.")
    samples = [each.samples for each in grades if each.samples]
    if samples:
        at_least = "at least " if len(set(samples)) > 1 else ""
        notes.append(
            f"Where its chances could not be worked out, the player was asked {at_least}"
            f"{min(samples):,} times in each situation. The intervals are approximate "
            f"{CONFIDENCE:.0%} ones. They allow for a best response that exploits the samples' "
            "noise, and narrow as `samples` is raised."
        )
    return notes


def _values(one: HiddenGrade) -> Finding:
    rows = [
        {"Seat": seat if one.seats > 1 else None}
        | {HEADINGS[name]: _cell(by_seat[seat]) for name, by_seat in one.figures.items()}
        for seat in one.figures["gives_away"]
    ]
    question = "How much can it be exploited?" if one.seats > 1 else "How good is it?"
    return Finding(question, [hidden_headline(one)], sheet=sheet_of(rows), notes=_notes([one]))


def _where(one: HiddenGrade, leak: ListedLeak) -> str:
    """Names a situation with its seat's earlier turns, since several may share a view."""
    where = f"As {leak.seat}, with {leak.view}" if one.seats > 1 else f"With {leak.view}"
    return f"{where} ({'; '.join(_earlier(leak))})" if leak.earlier else where


def _earlier(leak: ListedLeak) -> list[str]:
    return [f"earlier, with {turn}" for turn in leak.earlier]


def _leak_sheet(
    one: HiddenGrade, leaks: Sequence[ListedLeak], usual: str, better: str
) -> Sheet | None:
    return sheet_of(
        {
            "Seat": leak.seat if one.seats > 1 else None,
            "With": Cell(leak.view, notes=_earlier(leak)),
            usual: mix_in_words(leak.usual),
            better: mix_in_words(leak.better),
            "Gains": Cell(leak.gain, form=".3g"),
        }
        for leak in leaks[:MOST_ROWS]
    )


def _leaks(one: HiddenGrade) -> Finding | None:
    if not any(loss.low > 0 for loss in one.figures["gives_away"].values()):
        return None
    leaks = one.listed("leaks")
    answers = [
        f"{_where(one, leak)}, its rule is “{mix_in_words(leak.usual)}”. "
        f"Better by {leak.gain:.3g}: “{mix_in_words(leak.better)}”."
        for leak in leaks[:MOST_TOLD]
    ]
    responding = ", against a best response that adapts to it" if one.seats == 2 else ""
    notes = [
        f"A gain is what the best change in that one situation adds to the mean {one.measure} over "
        f"all games{responding}. Gains are rounded, and do not add up."
    ]
    if one.samples:
        notes.append("These rest on the sampled chances, so a small gain may be only noise.")
    if not one.is_complete:
        notes.append("The search stopped at its limit, so larger gains may have been missed.")
    if not leaks:
        answers = [
            "No change in one situation alone was found to help: several must change at once."
        ]
    sheet = _leak_sheet(one, leaks, "Its rule", "Better")
    return Finding("Where does it lose most?", answers, sheet=sheet, notes=notes)


def _exploits(one: HiddenGrade) -> Finding | None:
    exploits = one.listed("exploits")
    if not exploits:
        return None
    answers = [
        f"{_where(one, leak)}: “{mix_in_words(leak.better)}”, in place of perfect's "
        f"“{mix_in_words(leak.usual)}”."
        for leak in exploits[:MOST_TOLD]
    ]
    note = (
        f"A gain is what the response's {one.measure} would fall by if it played as perfect does "
        "in that one situation."
    )
    sheet = _leak_sheet(one, exploits, "Perfect's rule", "The response")
    return Finding("How is it beaten?", answers, sheet=sheet, notes=[note])


def hidden_findings(one: HiddenGrade) -> list[Finding | None]:
    """Gives all the findings of one grade, the main one first."""
    return [_values(one), _leaks(one), _exploits(one)]


def hidden_key_figures(one: HiddenGrade) -> dict[str, Any]:
    """Gives a grade's main figures, each as a mean over the seats that the player takes."""
    names = ["score", "against_best_response", "against_perfect", "gives_away"]
    return {HEADINGS[name]: _cell(one.mean(name)) for name in names if name in one.figures}


def safest_setting(grades: Sequence[HiddenGrade]) -> Finding:
    """Sets the settings side by side, in the order of the sweep, and names the safest."""
    best = safest_settings(grades)
    names = [one.label for one in best[:MOST_NAMED]]
    if len(best) > MOST_NAMED:
        names.append(f"{len(best) - MOST_NAMED:,} more")
    answers = []
    if best and (len(best) == 1 or all(one.mean("gives_away").basis == "exact" for one in best)):
        least = f"a {best[0].measure} of {_amount(best[0].mean('gives_away'))}"
        answers = [f"The least that any of these gives away is {least}, with {'; '.join(names)}."]
    elif best:
        answers = [f"Within their bounds, any of these may give away least: {'; '.join(names)}."]
    rows = ({"Setting": one.label, **hidden_key_figures(one)} for one in grades[:MOST_ROWS])
    notes = _notes(grades)
    if grades[0].seats > 1:
        notes.insert(0, "The table has means over the seats that the player takes.")
    if len(grades) > MOST_ROWS:
        notes.append(f"These are the first {MOST_ROWS} of {len(grades):,} settings.")
    question = "Which setting gives away least?" if best else "How do the settings compare?"
    return Finding(question, answers, sheet=sheet_of(rows), notes=notes)
