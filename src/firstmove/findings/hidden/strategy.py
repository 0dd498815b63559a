"""Tells a mixed strategy in sentences, such as "With the jack: bet one time in three"."""

import json
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl

from firstmove.basics.text import counted
from firstmove.games.base import Rules
from firstmove.games.outcomes import SEATS
from firstmove.hidden.describing import listed
from firstmove.kinds.mixed_strategy import StrategyFacts, mixed_strategy_tables
from firstmove.present.figures import percentage
from firstmove.present.findings import Finding
from firstmove.present.tables import Cell, sheet
from firstmove.solvers.values import read_number
from firstmove.study.experiment import Tables
from firstmove.study.results import Run

Chance = Fraction | Decimal | float  # only a Fraction is exact

NUMBER_WORDS = (
    *("no", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
LARGEST_COUNT = 100  # past this, "7 times in 180" says less than a percentage does
RAREST_TOLD = 0.001  # a sentence leaves out a rarer move, if its chance is not exact
MOST_TOLD = 60  # situations in a finding
LONGEST_FRACTION = 9  # in characters. A longer value is shown as a decimal

QUESTION = "What is the best strategy?"
AIMS = {
    "margin": "the mean margin (a seat's score less the other's)",
    "share": "the share of the wins (a draw is half a win)",
    "score": "the mean score",
}


class StoredMixes(NamedTuple):
    """One aim's part of the tables `mixed_strategy` and `mixed_strategy_size`."""

    facts: StrategyFacts
    rows: pl.DataFrame

    def parts(self) -> pl.DataFrame:
        """For each row, a label for each part of its view that ever changes."""
        records = json.loads(f"[{','.join(self.rows['fields'])}]")
        columns = [
            pl.Series(name, [str(record[name]) or "''" for record in records])
            for name in records[0]
            if name != "seat"
        ]
        return pl.DataFrame([column for column in columns if column.n_unique() > 1])


def how_often(chance: Chance) -> str:
    """Such as "one time in three", "5 times in 18" or "about 23% of the time"."""
    if chance in (0, 1):
        return "always" if chance else "never"
    if not _can_be_counted(chance):
        return f"{_roughly(float(chance))} of the time"
    times, out_of = chance.as_integer_ratio()
    if out_of == 2:
        return "half the time"
    if out_of >= len(NUMBER_WORDS):
        return _in_digits(chance)
    return f"{NUMBER_WORDS[times]} {'time' if times == 1 else 'times'} in {NUMBER_WORDS[out_of]}"


def _in_digits(chance: Chance) -> str:
    times, out_of = chance.as_integer_ratio()
    return f"{counted(times, 'times')} in {out_of}"


def _can_be_counted(chance: Chance) -> bool:
    return isinstance(chance, Fraction) and chance.denominator <= LARGEST_COUNT


def _roughly(chance: float) -> str:
    """A percentage that never passes for 0 or 100."""
    if chance < 0.001:
        return "under 0.1%"
    if chance > 0.999:
        return "over 99.9%"
    return f"about {chance:.0%}" if 0.1 <= chance <= 0.9 else f"about {chance:.1%}"


def mix_in_words(chances: Mapping[str, Chance]) -> str:
    """What to do, given each move's name and chance: "bet one time in three, otherwise check"."""
    played = {name: chance for name, chance in chances.items() if chance}
    least = min(RAREST_TOLD, max(played.values()))
    told = [
        name for name, chance in played.items() if isinstance(chance, Fraction) or chance >= least
    ]
    told.sort(key=lambda name: -played[name])
    # A name such as "3" or "(0, 1)" needs a verb before it.
    verb = "" if all(name[:2].isalpha() and len(name) > 1 for name in told) else "play "
    if len(told) == 1:
        return f"{'always' if len(played) == 1 else 'almost always'} {verb}{told[0]}"
    if len({played[name] for name in played}) == 1:
        return f"{verb}{listed(told, 'or')}, equally often"
    if len(told) == 2 and told[1][-1:].isalpha():
        usual, rarer = told
        return f"{verb}{rarer} {how_often(played[rarer])}, otherwise {usual}"
    chances_told = [played[name] for name in told]
    if all(map(_can_be_counted, chances_told)):
        are_small = all(Fraction(chance).denominator < len(NUMBER_WORDS) for chance in chances_told)
        phrases = [
            how_often(chance) if are_small else _in_digits(chance) for chance in chances_told
        ]
    else:
        likeliest, *others = map(float, chances_told)
        shares = (_roughly(chance).removeprefix("about ") for chance in others)
        phrases = [how_often(likeliest), *shares]
    moves = [f"{name} ({phrase})" for name, phrase in zip(told, phrases, strict=True)]
    return verb + listed(moves, "or")


def aim_sentence(facts: StrategyFacts, subject: str = "This strategy") -> str:
    situations = counted(facts.situations, "situations")
    return f"{subject} plays for {AIMS[facts.plays_for]}, and covers {situations}."


def sureness_sentence(facts: StrategyFacts) -> str:
    """Says that a strategy is exact, or how much it can be exploited."""
    is_alone = facts.plays_for == "score"
    if _is_exact(facts) and is_alone:
        return "It is exact: no other strategy scores more."
    if _is_exact(facts):
        return "It is exact: even an opponent who knows it cannot exploit it."
    if is_alone:
        return f"It is not exact: another strategy could score at most {facts.exploitable} more."
    return (
        f"It is not exact: an opponent who knows it can gain at most {facts.exploitable} in mean "
        f"{facts.plays_for} over the game's value."
    )


def exploitable_warnings(facts: StrategyFacts) -> list[str]:
    """What must be said beside bare rows, which is nothing if they are exact."""
    if _is_exact(facts):
        return []
    return [f"{aim_sentence(facts)} {sureness_sentence(facts)}"]


def _is_exact(facts: StrategyFacts) -> bool:
    return not read_number(facts.exploitable)


def sentences_by_seat(rows: pl.DataFrame) -> dict[str, list[str]]:
    """A sentence for each stored row, under the name of its seat."""
    sentences: dict[str, list[str]] = {}
    for row in rows.iter_rows(named=True):
        aside = " (never arises)" if row["arises"] == "0" else ""
        sentence = f"With {row['situation']}: {_what_to_do(row)}{aside}."
        sentences.setdefault(SEATS[row["seat"]].capitalize(), []).append(sentence)
    return sentences


def _what_to_do(row: Mapping[str, Any]) -> str:
    chances = {name: read_number(text) for name, text in json.loads(row["best"]).items()}
    if row["moves"] == 1:
        return f"the only move is {next(iter(chances))}"
    return mix_in_words(chances)


def notes_on(facts: StrategyFacts, rows: pl.DataFrame) -> list[str]:
    """What a reader of these stored rows should know."""
    notes = ["Other strategies may be just as good, but parts of two cannot safely be mixed."]
    if facts.plays_for == "score":
        notes = ["Other strategies may be just as good."]
    if (rows["arises"] == "0").any():
        notes.append(
            "A situation that never arises is met only if a seat strays from the strategy."
        )
    if not _is_exact(facts):
        notes.append(f"A move that is made under {RAREST_TOLD:.1%} of the time is not told.")
    return notes


def mixes_in(tables: Tables) -> list[StoredMixes]:
    """The strategy for each aim, with the margin's first."""
    mixes = []
    for size in tables["mixed_strategy_size"].iter_rows(named=True):
        facts = StrategyFacts(*(size[name] for name in StrategyFacts._fields))
        mixes.append(StoredMixes(facts, tables["mixed_strategy"].filter(plays_for=facts.plays_for)))
    return mixes


@lru_cache(maxsize=8)
def stored_mixes(run: Run[Any]) -> list[StoredMixes]:
    """The mixed strategies that a run holds, if it holds any."""
    names = "mixed_strategy", "mixed_strategy_size"
    return mixes_in({name: run.optional(name) for name in names})


@lru_cache(maxsize=4)
def worked_out_mixes(rules: Rules, most_rows: int, most_nodes: int) -> list[StoredMixes]:
    """Strategies from the rules, as a result would hold them. It raises as `tree_of` does."""
    return mixes_in(mixed_strategy_tables(rules, most_rows, most_nodes))


def mixed_finding(mixes: StoredMixes, chosen: pl.DataFrame | None = None) -> Finding:
    """A table of the commonest situations that have a choice, among all or some `chosen` rows."""
    facts = mixes.facts
    rows = mixes.rows if chosen is None else chosen
    notes = []
    with_a_choice = rows.filter(pl.col("moves") > 1)
    if 0 < len(with_a_choice) < len(rows):
        notes.append("Situations with only one legal move are left out.")
        rows = with_a_choice
    if len(rows) > MOST_TOLD:
        notes.append(f"These are the {MOST_TOLD} commonest situations, of {len(rows):,}.")
        chances = pl.Series([float(Fraction(text)) for text in rows["arises"]])
        rows = rows.filter(chances.rank("ordinal", descending=True) <= MOST_TOLD)
    if len(mixes.rows) < facts.situations:
        notes.append(
            f"Only {len(mixes.rows):,} of the game's {facts.situations:,} situations are kept "
            "here, the commonest with a choice. The command firstmove strategy gives them all."
        )
    notes.append(
        "Arises is the share of games that come to a situation. Value is the seat's mean "
        f"{facts.plays_for} from there, given what it knows, if this strategy is followed."
    )
    cells = (
        (
            SEATS[row["seat"]].capitalize(),
            f"With {row['situation']}",
            _what_to_do(row),
            "never" if row["arises"] == "0" else percentage(Fraction(row["arises"]), 1),
            _value_cell(row["value"]),
        )
        for row in rows.iter_rows(named=True)
    )
    return Finding(
        QUESTION,
        [aim_sentence(facts), sureness_sentence(facts)],
        sheet=sheet(cells, "Seat", "Situation", "What to do", "Arises", "Value", grouped=True),
        notes=[*notes_on(facts, rows), *notes],
        chosen=f"for the {facts.plays_for}",
    )


def _value_cell(text: str | None) -> Cell:
    if text is None:
        return Cell("–")
    if "." in text or len(text) > LONGEST_FRACTION:
        text = f"{float(Fraction(text)):z.3f}"
    return Cell(text.replace("-", "−"))
