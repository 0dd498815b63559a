"""Where objects live. A memory is an array that is filled in order, and cleared by its owner.

Constants lie outside it. Each call of a supplied function may change only the objects that it has
made itself, so no older object ever points to a newer one, and any later part can be cleared.
"""

from firstmove.translation.runtime.values import CACHED, WATCHED
from firstmove.translation.runtime.words import (
    Address,
    Value,
    call_out,
    copy_words,
    escape_route,
    fail,
    inlined,
    is_below,
    load,
    rare,
    stack_top,
    state,
    store,
)

# A memory's first words: the addresses of its first free word and of its end; and after a failure,
# the numbers of its reason and of its place. The words up to HEAD are for its owner.
TOP, END, REASON, PLACE = range(4)
HEAD = 64
ESCAPE_WORDS = 128
FAILED = -(2**63)  # what an entry then gives

STACK_BYTES = 256 << 10  # that one entry may use. Any thread has twice that
MOST_DEPTH = 150  # of recursion, well short of where Python would stop
MOST_STEPS = 20_000_000  # of long loops and recursion, in one call of a supplied function
SHORT_RANGE = 500


@inlined
def begin(memory: Address) -> None:
    """What every entry does first."""
    state.memory = memory
    state.top = state.floor = state.call_floor = load(memory, TOP)
    state.end = load(memory, END)
    state.steps = MOST_STEPS
    state.place = 0
    state.stack_end = stack_top() - STACK_BYTES


@inlined
def finish() -> None:
    """What every entry does last, unless it fails."""
    store(state.memory, TOP, state.top)


@inlined
def begin_call() -> None:
    """What comes before each call of a supplied function."""
    state.floor = state.call_floor = state.top
    state.place = 0
    state.steps = MOST_STEPS
    state.depth = 0


@inlined
def allocate(words: int) -> Address:
    """Room for some words, which are not cleared. The count must be from 0 to 2**40."""
    start = state.top
    state.top = start + 8 * words
    if is_below(state.end, state.top):
        fail("the end of its memory")
    return start


@inlined
def is_new(thing: Value) -> bool:
    """Whether an object was made in this call."""
    is_within: bool = is_below(thing - state.floor, state.end - state.floor)
    return is_within


@inlined
def changing(thing: Value) -> None:
    """What must come before any change to an object that translated code may already hold."""
    if not is_new(thing):
        fail("a change to a list, set or dict that outlives the call")
    if load(thing, 0) & (WATCHED | CACHED):
        if load(thing, 0) & CACHED:
            fail("a change to what a cached function gave")
        state.changes += 1


@inlined
def descending() -> None:
    """What a routine must call if it calls itself, so that no nest of values fills the stack."""
    if is_below(stack_top(), state.stack_end):
        fail("values nested too deeply")


@inlined
def take_step() -> None:
    """Count one turn of a loop that might never end. Python can be interrupted, and this cannot."""
    state.steps -= 1
    if state.steps < 0:
        fail("a very long loop")


@inlined
def take_step_if_far(start: int, stop: int) -> None:
    """Count one turn of a loop over a range, if that is long. Short ones are spared the cost."""
    if is_below(2 * SHORT_RANGE, stop - start + SHORT_RANGE):
        take_step()


@inlined
def enter_recursion() -> None:
    take_step()
    descending()
    state.depth += 1
    if state.depth > MOST_DEPTH:
        fail("deep recursion")


@inlined
def leave_recursion() -> None:
    state.depth -= 1


@inlined
def note_change() -> None:
    """Something has changed that a generator read when it was run early."""
    state.changes += 1


@inlined
def note_failure(reason: int) -> None:
    store(state.memory, REASON, reason)
    store(state.memory, PLACE, state.place)


@rare
def call_python(function: Address, word: int) -> None:
    """Call Python with the memory's address and a word, between calls of supplied functions.

    Python, in this thread or another, may enter this same code meanwhile, so `state` is put back.
    """
    route = allocate(ESCAPE_WORDS)
    copy_words(route, escape_route(), ESCAPE_WORDS)
    memory = state.memory
    stack_end = state.stack_end
    finish()
    call_out(function, memory, word)
    begin(memory)
    state.stack_end = stack_end
    copy_words(escape_route(), route, ESCAPE_WORDS)
