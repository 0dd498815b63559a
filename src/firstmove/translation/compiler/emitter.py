"""Writing one function in LLVM's language. Every value is a 64-bit word, known by its text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

Ref: TypeAlias = str  # a word: a number, a temporary such as %t3, or a constant's address
Slot: TypeAlias = str  # where a variable is kept. LLVM moves it into a register
Label: TypeAlias = str


def literal(word: int) -> Ref:
    """A whole number as a word, wrapped to 64 bits."""
    return str((int(word) + 2**63) % 2**64 - 2**63)


class Body:
    """A function as it is being written."""

    def __init__(self, symbol: str, parameters: Sequence[str], attributes: str = "") -> None:
        """The parameters are given by their types: i64, or ptr for a slot of the caller's."""
        self.parameters = [f"%p{index}" for index in range(len(parameters))]
        listed = ", ".join(map("{} {}".format, parameters, self.parameters))
        self._heading = f"define internal i64 {symbol}({listed}) nounwind {attributes} {{"
        self._slots: list[str] = []
        self._lines: list[str] = []
        self._count = 0
        self._reached: set[Label] = set()
        self._is_open = True  # whether the present block has yet to end
        self.is_live = True  # whether any path leads here. If not, there is no need to go on

    def __len__(self) -> int:
        return len(self._lines)

    def name(self) -> str:
        """A new temporary's name."""
        self._count += 1
        return f"%t{self._count}"

    def emit(self, line: str) -> None:
        if not self._is_open:
            self.place(self.label())
        self._lines.append(line)

    def value(self, operation: str) -> Ref:
        """Emit an operation, and give its result."""
        name = self.name()
        self.emit(f"{name} = {operation}")
        return name

    def compare(self, relation: str, left: Ref, right: Ref) -> Ref:
        """1 or 0, by one of LLVM's relations, such as eq or slt."""
        bit = self.value(f"icmp {relation} i64 {left}, {right}")
        return self.value(f"zext i1 {bit} to i64")

    def call(self, symbol: str, words: Sequence[Ref], slots: Sequence[Slot] = ()) -> Ref:
        arguments = [*(f"i64 {word}" for word in words), *(f"ptr {slot}" for slot in slots)]
        return self.value(f"call i64 {symbol}({', '.join(arguments)})")

    def slot(self) -> Slot:
        name = self.name()
        self._slots += [f"{name} = alloca i64", f"store i64 0, ptr {name}"]
        return name

    def read(self, slot: Slot) -> Ref:
        return self.value(f"load i64, ptr {slot}, !tbaa !3")

    def write(self, slot: Slot, word: Ref) -> None:
        self.emit(f"store i64 {word}, ptr {slot}, !tbaa !3")

    def label(self) -> Label:
        return self.name().replace("%t", "b")

    def place(self, label: Label) -> bool:
        """Begin a block, into which the last one runs on. Says whether any path leads to it."""
        self.jump(label)
        self._lines.append(f"{label}:")
        self._is_open = True
        self.is_live = label in self._reached
        return self.is_live

    def _end(self, line: str, *targets: Label) -> None:
        if self.is_live:
            self._reached.update(targets)
            self._lines.append(line)
        elif self._is_open:
            self._lines.append("unreachable")
        self._is_open = self.is_live = False

    def jump(self, label: Label) -> None:
        self._end(f"br label %{label}", label)

    def branch(self, word: Ref, yes: Label, no: Label) -> None:
        """Go to `yes` unless the word is 0."""
        if word in ("0", "1"):
            self.jump(yes if word == "1" else no)
        else:
            bit = self.value(f"icmp ne i64 {word}, 0")
            self._end(f"br i1 {bit}, label %{yes}, label %{no}", yes, no)

    @contextmanager
    def when(self, word: Ref) -> Iterator[None]:
        """What is written within runs only if the word is not 0."""
        yes, after = self.label(), self.label()
        self.branch(word, yes, after)
        self.place(yes)
        yield
        self.place(after)

    def give(self, word: Ref) -> None:
        self._end(f"ret i64 {word}")

    def stop(self) -> None:
        """End a block that cannot go on."""
        self._end("unreachable")

    def text(self) -> str:
        self.stop()
        return "\n".join([self._heading, *self._slots, *self._lines, "}"])
