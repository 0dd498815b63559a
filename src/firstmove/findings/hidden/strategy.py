"""Tells a mixed strategy in sentences, such as "With the jack: bet one time in three"."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from firstmove.hidden.describing import listed

Chance = Fraction | Decimal | float  # only a Fraction is exact

NUMBER_WORDS = (
    *("no", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
LARGEST_COUNT = 100  # past this, "7 times in 180" says less than a percentage does
RAREST_TOLD = 0.001  # a sentence leaves out a rarer move, if its chance is not exact


def how_often(chance: Chance) -> str:
    """Such as "one time in three", "5 times in 18" or "about 23% of the time"."""
    if chance in (0, 1):
        return "always" if chance else "never"
    if not isinstance(chance, Fraction) or chance.denominator > LARGEST_COUNT:
        return f"{_roughly(float(chance))} of the time"
    times, out_of = chance.as_integer_ratio()
    if out_of == 2:
        return "half the time"
    noun = "time" if times == 1 else "times"
    if out_of < len(NUMBER_WORDS):
        return f"{NUMBER_WORDS[times]} {noun} in {NUMBER_WORDS[out_of]}"
    return f"{times} {noun} in {out_of}"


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
    verb = "" if all(name[:1].isalpha() and len(name) > 2 for name in told) else "play "
    if len(told) == 1:
        return f"{'always' if len(played) == 1 else 'almost always'} {verb}{told[0]}"
    if len({played[name] for name in played}) == 1:
        return f"{verb}{listed(told, 'or')}, equally often"
    if len(told) == 2 and told[1][-1:].isalpha():
        usual, rarer = told
        return f"{verb}{rarer} {how_often(played[rarer])}, otherwise {usual}"
    return verb + listed([f"{name} ({how_often(played[name])})" for name in told], "or")
