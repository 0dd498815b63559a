"""Words that the word lists allow, and that we neither showcase nor play against a person.

The list is model-labelled, and errs towards leaving a word out. Analysis uses every word.
"""

import codecs
import re

import numpy as np
from numpy.typing import NDArray

from firstmove.oski.lexicon import Lexicon

# In ROT13, to spare whoever reads this file.
_STEMS = (
    "nob noob obbat obuhax ohyyqlxr ohyyqvxr puvax pubyb pbbyvr pbbyl pbba pbbanff qntb qnexrl "
    "qnexvr qnexl qlxr qlxrl snt snttbg snttbgl snttl tbbx tbl tblvz tblvfu tevatb tevatn tlc "
    "tlccb tvccb tvccl tlccl unysoerrq unbyr uror ubzb ubaxrl ubaxvr ubaxl ubev uhaxvr ulzvr wnc "
    "wrj wrjobl wvtnobb xnssve xnsve xnanxn xvxr yrfob yrm yrmm yrmmvr yrmml yhoen zvpx zbatb "
    "zbatby zbatbybvq zhynggb zhynggn zhag zhagh arterff arteb artebvq avttn avttnu avttre "
    "avttrel avtabt bsnl cnxv cncvfg cvpxnavaal cvpnavaal cvppnavaal cvxrl cbynpx cbbs cbbsgre "
    "cbbsgnu cbbsl cbbir cbhsgnu enturnq erqfxva ergneq fnzob fpuinegmr furtrgm furravr furral "
    "furznyr fuvxfn fuvxfr fuxbgmvz fcnfgvp fcnm fcnmm fcvp fcvpx fcvx fdhnj gbjryurnq genaavr "
    "genaal jrgonpx juvgrl jvttn jvttre jbt jbttvfu jbc lvq "
)
_ENDINGS = "", "S", "ES", "D", "ED", "ING", "ISH", "ISM", "ISMS", "IER", "IEST", "IES", "RY", "DOM"
SLURS = frozenset(
    form + ending
    for stem in codecs.decode(_STEMS, "rot13").upper().split()
    for ending in _ENDINGS
    for form in (stem, *[stem + stem[-1], stem.rstrip("EY")] * (ending[:1] in ("E", "I")))
)


def is_polite(words: str) -> bool:
    return SLURS.isdisjoint(re.findall(r"[^\W\d]+", words.upper()))


def polite_words(lexicon: Lexicon) -> NDArray[np.bool_]:
    """For each word, whether it is no slur."""
    found = np.ones(len(lexicon), bool)
    found[[it for it in map(lexicon.number, SLURS) if it is not None]] = False
    return found
