"""What the rest of the package asks of the translator."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from firstmove.basics.files import digest
from firstmove.jit.compile import Array
from firstmove.translation.compiler.program import translate_program
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.decoding import Decoder, contents, words_in
from firstmove.translation.machine_code import MachineCode, new_memory
from firstmove.translation.runtime.memory import PLACE, REASON, TOP

__all__ = ["DeclinedError", "MachineCode", "Translation", "new_memory", "translate"]

Routine = Callable[..., Any]

DECODING_BYTES = 256 << 20


class Translation:
    """Some entries and the functions that they call, in LLVM's language.

    Every parameter and constant is folded into its text, so that names its machine code.
    """

    def __init__(
        self, entries: Sequence[Routine], supplied: Mapping[Routine, Routine], traced: bool
    ) -> None:
        self._entries = (*entries, contents)
        program = translate_program(self._entries, supplied, is_traced=traced)
        self.text = program.module.text()
        self._reasons = list(program.module.reasons)
        self._places = list(program.places)
        self._decoder = Decoder(program.classes, self._contents_of)
        self._strict_decoder = Decoder(program.classes, self._contents_of, is_strict=True)

    @cached_property
    def digest(self) -> str:
        return digest(self.text)

    def machine_code(self) -> MachineCode:
        """It is compiled, or else found in the cache. That can raise `DeclinedError` too."""
        return self._machine_code

    @cached_property
    def _machine_code(self) -> MachineCode:
        return _loaded(self.text, self._entries)

    def decode(self, word: int) -> Any:
        """The Python value that a word stands for. Its memory must not have been cleared."""
        return self._decoder.value(int(word))

    def decode_to_print(self, word: int) -> Any:
        """The same, or a `ValueError` if some set in it might print in another order."""
        return self._strict_decoder.value(int(word))

    @cached_property
    def _scratch(self) -> tuple[Array, int]:
        memory = new_memory(DECODING_BYTES)
        return memory, int(memory[TOP])

    def _contents_of(self, word: int) -> list[int]:
        memory, empty = self._scratch
        memory[TOP] = empty
        return words_in(self.machine_code().call(contents, memory, word))

    def failure(self, memory: Array) -> str:
        """Why the latest call in this memory failed; and where, if the translation is traced."""
        reason, place = self._reasons[memory[REASON]], self._places[memory[PLACE]]
        return f"{place}: {reason}" if place else reason


@lru_cache(maxsize=16)
def _loaded(text: str, entries: tuple[Routine, ...]) -> MachineCode:
    return MachineCode(text, list(entries))


def translate(
    entries: Sequence[Routine], supplied: Mapping[Routine, Routine], *, traced: bool = False
) -> Translation:
    """Translate the functions that are supplied for some stubs, or raise `DeclinedError`.

    It takes a moment, since no machine code is made yet.
    """
    try:
        return Translation(entries, supplied, traced)
    except (RecursionError, OverflowError) as error:
        raise DeclinedError("calls or constants that are too large or nested too deeply") from error
