"""A memory in which a game's routines can run, and Python's side of the facts that it keeps."""

import ctypes
import math
import weakref
from bisect import bisect_left
from contextlib import suppress
from typing import Any

from firstmove.games.own.game import defines
from firstmove.games.own.moves import holds_a_set_of_texts
from firstmove.games.own.referee import FAULTS, Referee, as_fraction
from firstmove.games.own.translated import facts
from firstmove.jit.compile import Array
from firstmove.translation.runtime.memory import TOP
from firstmove.translation.translating import Translation, new_memory


def memory_for(translation: Translation, referee: Referee, free_bytes: int) -> Array:
    """A new memory for the routines of asking.py. Only the part that is used takes any room."""
    lasting_bytes = 8 * facts.LASTING_WORDS
    memory = new_memory(lasting_bytes + free_bytes)
    address = memory.ctypes.data
    memory[TOP] = address + lasting_bytes
    memory[facts.SEAT_COUNT] = referee.seats
    memory[facts.TELLER] = ctypes.cast(_tell, ctypes.c_void_p).value
    _tellers[address] = _Teller(translation, referee, memory)
    weakref.finalize(memory, _tellers.pop, address)
    return memory


def failure_in(memory: Array) -> str:
    """What made the last entry that failed in this memory give up."""
    return _tellers[memory.ctypes.data].translation.failure(memory)


class _Teller:
    """Fills in the facts of each value that one memory meets."""

    def __init__(self, translation: Translation, referee: Referee, memory: Array) -> None:
        self.translation = translation
        self._referee = referee
        self._memory = weakref.proxy(memory)
        self._names: list[str] = []  # in order
        self._met: set[Any] = set()

    def tell(self, word: int) -> None:
        """Fill in the newest row of facts, which is for this value."""
        end = facts.FACTS_AT + facts.FACTS_EACH * self._memory[facts.KNOWN]
        rows = self._memory[facts.FACTS_AT : end].reshape(-1, facts.FACTS_EACH)
        value = self.translation.decode_to_print(word)
        rows[-1, facts.HAS_TWIN] = value in self._met
        self._met.add(value)
        self._rank(value, rows[:, facts.RANK])
        if isinstance(value, float) and 0 < value < math.inf:
            fraction = as_fraction(value)
            rows[-1, facts.NUMERATOR] = fraction.numerator
            rows[-1, facts.DENOMINATOR] = fraction.denominator

    def _rank(self, move: Any, ranks: Array) -> None:
        """Give the last of the ranks to a move, unless its order may depend on the position."""
        if defines(self._referee.game, "move_name") or holds_a_set_of_texts(move):
            return
        (name,) = self._referee.names(None, [move])
        place = bisect_left(self._names, name)
        if self._names[place : place + 1] != [name]:
            self._names.insert(place, name)
            ranks[ranks > place] += 1
        ranks[-1] = place + 1


_tellers: dict[int, _Teller] = {}  # by the address of each one's memory


@ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)  # type: ignore[untyped-decorator]
def _tell(address: int, word: int) -> int:
    """What machine code calls. A fact that is left out makes it fail, and Python then says why."""
    with suppress(*FAULTS):
        _tellers[address].tell(word)
    return 0
