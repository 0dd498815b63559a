"""Turning operands into words, when nothing better will do, and joining the paths of a choice."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from firstmove.translation.compiler.constants import is_frozen
from firstmove.translation.compiler.emitter import Label, Ref, literal
from firstmove.translation.compiler.frames import READ_EARLY, UNBOUND, Frame
from firstmove.translation.compiler.operands import (
    Bound,
    Closure,
    Constant,
    Consumer,
    Counting,
    Keywords,
    Lazy,
    MethodOf,
    Operand,
    Packed,
    Truth,
    Variable,
    Word,
)
from firstmove.translation.compiler.source import DeclinedError, names_in
from firstmove.translation.runtime import dicts, iterators, operators, sequences, values


def word(frame: Frame, operand: Operand) -> Ref:
    """An operand as a value that any code can hold."""
    match operand:
        case Word(ref):
            return ref
        case Truth(ref):
            return frame.run(values.boolean, ref)
        case Constant(value):
            return frame.program.module.constants.word_for(value)
        case Packed(items):
            return filled(frame, values.TUPLE, values.PLAIN, items)
        case Counting(start, stop, step):
            return frame.run(sequences.new_range, start, stop, step)
        case Keywords(items):
            made = frame.run(dicts.new_dict)
            for name, item in items.items():
                frame.run(dicts.set_value, made, word(frame, Constant(name)), word(frame, item))
            return made
        case Lazy():
            return run_early(frame, operand)
    raise DeclinedError("an inner function or a method that is stored or returned")


def filled(frame: Frame, kind: int, class_number: int, items: Sequence[Operand]) -> Ref:
    """A new tuple or record."""
    words = [word(frame, item) for item in items]
    made = frame.run(sequences.new_object, str(kind), str(len(words)), str(class_number))
    for index, each in enumerate(words):
        frame.run(sequences.fill, made, str(index), each)
    return made


def truth(frame: Frame, operand: Operand) -> Ref:
    """Whether an operand counts as true, as 1 or 0."""
    match operand:
        case Truth(ref):
            return ref
        case Constant(value):
            return literal(bool(value))
        case Packed(items) | Keywords(items):
            return literal(bool(items))
        case Closure() | Bound() | MethodOf() | Lazy(is_view=False):
            return "1"
    return frame.run(operators.truth, word(frame, operand))


def bare(frame: Frame, operand: Operand) -> Ref:
    """An integer as a bare word."""
    if isinstance(operand, Constant) and type(operand.value) is int and abs(operand.value) < 2**62:
        return literal(operand.value)
    return frame.run(sequences.index_word, word(frame, operand))


def apply(frame: Frame, routine: Callable[..., Any], *operands: Operand) -> Operand:
    """Call a routine, with its arguments and result converted as its annotations say."""
    hints = routine.__annotations__
    names = routine.__code__.co_varnames[: routine.__code__.co_argcount]
    converters = {int: bare, bool: truth}
    words = [
        converters.get(hints.get(name), word)(frame, operand)  # type: ignore[arg-type]
        for name, operand in zip(names, operands, strict=True)
    ]
    result = frame.run(routine, *words)
    returns = hints.get("return")
    if returns is None:
        return Constant(None)
    if returns is int:
        return Word(frame.run(values.small, result))
    return Truth(result) if returns is bool else Word(result)


def folded(function: Callable[..., Any], *operands: Operand) -> Constant | None:
    """What a function without effects gives for constants, if one copy of that can always serve."""
    known = [each.value for each in operands if isinstance(each, Constant)]
    if len(known) == len(operands):
        with suppress(Exception):  # the code that is written instead will fail, if it is ever run
            result = function(*known)
            if is_frozen(result):
                return Constant(result)
    return None


def keeper(frame: Frame, kept: Ref) -> Consumer:
    """A consumer that appends to a list."""

    def keep(item: Operand) -> None:
        frame.run(sequences.append, kept, word(frame, item))

    return Consumer(keep, only_keeps=True)


def run_early(frame: Frame, generator: Lazy) -> Ref:
    """An iterator over all that a generator gives, which is run now since it must be stored.

    That is the same as running it later if it changes nothing, and nothing that it reads changes
    before it is used up. The code fails otherwise.
    """
    if generator.binds_outside:
        raise DeclinedError("`:=` in a generator that is stored")
    body = frame.body
    may_change = body.slot()
    body.write(may_change, "0")
    states = {}  # of the variables that the generator might bind, as by `nonlocal`
    for read in within_reach(generator, set()):
        if isinstance(read, Variable):
            with body.when(body.compare("ne", body.read(read.state), UNBOUND)):
                _watch(frame, body.read(read.slot), may_change)
                if read.may_change:
                    body.write(read.state, READ_EARLY)
                    body.write(may_change, "1")
            if read.may_change:
                states[read] = body.read(read.state)
        else:
            _watch(frame, read.ref, may_change)
    floor = frame.run(iterators.begin_early)
    kept = frame.run(sequences.new_list, "0")
    with _catching_nothing(frame):
        generator.run(keeper(frame, kept))
    for variable, state in states.items():
        with body.when(body.compare("ne", body.read(variable.state), state)):
            frame.fail("a stored generator that assigns a variable outside it")
    is_view = literal(generator.is_view)
    return frame.run(iterators.end_early, floor, kept, body.read(may_change), is_view)


@contextmanager
def _catching_nothing(frame: Frame) -> Iterator[None]:
    """Python would raise an exception later than a generator that is run early does, or never."""
    labels = {handler: handler.label for handler in frame.handlers}
    for handler in labels:
        handler.label = None
    yield
    for handler, label in labels.items():
        handler.label = label


def _watch(frame: Frame, value: Ref, may_change: str) -> None:
    with frame.body.when(frame.run(iterators.watch, value)):
        frame.body.write(may_change, "1")


def within_reach(start: Operand | Variable, seen: set[Any]) -> Iterator[Word | Variable]:
    """The words and the variables that a generator or an inner function can read."""
    if start in seen:
        return
    seen.add(start)
    onward: Sequence[Operand | Variable] = []
    match start:
        case Word() | Variable(known=None):
            yield start
        case Variable(known=Operand() as known):
            onward = [known]
        case Lazy(reads=reads):
            onward = reads
        case Packed(items):
            onward = items
        case Keywords(items):
            onward = list(items.values())
        case Bound(function, leading):
            onward = [function, *leading]
        case MethodOf(receiver):
            onward = [receiver]
        case Closure(node, scope, defaults):
            outer = map(scope.find, names_in(node).mentioned)
            onward = [*filter(None, outer), *defaults.values()]
    for each in onward:
        yield from within_reach(each, seen)


class Join:
    """Several paths that each give an operand, and then go on as one."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._paths: list[tuple[Label, Operand]] = []

    def add(self, operand: Operand) -> None:
        """End the present path with its operand."""
        body = self._frame.body
        if body.is_live:
            self._paths.append((body.label(), operand))
            body.jump(self._paths[-1][0])

    @contextmanager
    def case(self, condition: Ref) -> Iterator[Callable[[Operand], None]]:
        """A path that is taken if a condition holds. It must end with the `add` that this gives."""
        with self._frame.body.when(condition):
            yield self.add

    def result(self) -> Operand:
        frame, body = self._frame, self._frame.body
        operands = [operand for _, operand in self._paths]
        if len(operands) == 1:
            body.place(self._paths[0][0])
            return operands[0]
        is_truth = all(map(_is_truth, operands))
        slot, after = body.slot(), body.label()
        for label, operand in self._paths:
            body.place(label)
            body.write(slot, truth(frame, operand) if is_truth else word(frame, operand))
            body.jump(after)
        body.place(after)
        return Truth(body.read(slot)) if is_truth else Word(body.read(slot))


def _is_truth(operand: Operand) -> bool:
    if isinstance(operand, Constant):
        return type(operand.value) is bool
    return isinstance(operand, Truth)
