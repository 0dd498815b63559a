"""Going through an iterable, and taking one apart."""

import enum
from collections.abc import ItemsView, KeysView, ValuesView

from firstmove.translation.compiler.boxing import keeper, word
from firstmove.translation.compiler.emitter import Ref, literal
from firstmove.translation.compiler.frames import Frame
from firstmove.translation.compiler.operands import (
    Constant,
    Consumer,
    Counting,
    Lazy,
    Operand,
    Word,
    spelt_out,
)
from firstmove.translation.runtime import iterators, memory, sequences, values


def as_iterable(operand: Operand) -> Operand:
    """A constant in the form that is best for going through."""
    if not isinstance(operand, Constant):
        return operand
    value = operand.value
    if isinstance(value, range) and max(map(abs, (value.start, value.stop, value.step))) < 2**61:
        return Counting(literal(value.start), literal(value.stop), literal(value.step))
    if isinstance(value, enum.EnumType | KeysView | ValuesView | ItemsView):
        return Constant(tuple(value))
    return operand


def for_each(frame: Frame, iterable: Operand, consumer: Consumer) -> None:
    """Write a loop. To leave it early, the consumer jumps to a label of its own."""
    iterable = as_iterable(iterable)
    if isinstance(iterable, Lazy):
        iterable.run(consumer)
        return
    body = frame.body
    top, inside, after = body.label(), body.label(), body.label()
    counter = body.slot()
    is_counting = isinstance(iterable, Counting)
    source = "" if is_counting else frame.run(iterators.for_looping, word(frame, iterable))
    body.write(counter, iterable.start if isinstance(iterable, Counting) else "0")
    body.place(top)
    index = body.read(counter)
    if isinstance(iterable, Counting):
        goes_on = frame.run(sequences.is_short_of, index, iterable.stop, iterable.step)
    else:
        goes_on = frame.run(iterators.has_next, source, index)
    body.branch(goes_on, inside, after)
    body.place(inside)
    if isinstance(iterable, Counting):
        frame.run(memory.take_step_if_far, iterable.start, iterable.stop)
    step = iterable.step if isinstance(iterable, Counting) else "1"
    body.write(counter, body.value(f"add nsw i64 {index}, {step}"))
    item = frame.run(values.small, index) if is_counting else frame.run(values.item, source, index)
    consumer.take(Word(item))
    body.jump(top)
    body.place(after)


def collect(frame: Frame, iterable: Operand) -> Ref:
    """A new list of all that an iterable gives."""
    if isinstance(iterable, Lazy):
        kept = frame.run(sequences.new_list, "0")
        iterable.run(keeper(frame, kept))
        return kept
    return frame.run(sequences.copied, str(values.LIST), elements(frame, iterable))


def elements(frame: Frame, iterable: Operand) -> Ref:
    """A sequence of all that an iterable gives, which may be the iterable itself."""
    if isinstance(iterable, Lazy):
        return collect(frame, iterable)
    return frame.run(iterators.elements, word(frame, as_iterable(iterable)))


def unpack(frame: Frame, iterable: Operand, count: int, star: int | None = None) -> list[Operand]:
    """An operand for each of so many targets. The one at the index `star` gets a list."""
    items = spelt_out(iterable)
    if items is not None and star is None and len(items) == count:
        return items
    sequence = elements(frame, iterable)
    if star is None:
        frame.run(sequences.check_size, sequence, str(count))
        return [Word(frame.run(values.item, sequence, str(index))) for index in range(count)]
    trailing = count - star - 1
    middle = frame.run(sequences.middle_of, sequence, str(star), str(trailing))
    before = [frame.run(values.item, sequence, str(index)) for index in range(star)]
    after = [frame.run(sequences.item_from_end, sequence, str(n)) for n in range(trailing, 0, -1)]
    return [Word(each) for each in (*before, middle, *after)]
