"""Reading and binding names."""

import builtins

from firstmove.translation.compiler.boxing import word
from firstmove.translation.compiler.frames import BOUND, READ_EARLY, UNBOUND, Frame
from firstmove.translation.compiler.operands import (
    Bound,
    Closure,
    Constant,
    MethodOf,
    Operand,
    Truth,
    Variable,
    Word,
)
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.runtime import memory


def read_name(frame: Frame, name: str) -> Operand:
    """A local variable; or else a global, which is taken to be constant."""
    variable = frame.scope.find(name)
    if variable:
        return read(frame, variable)
    function = frame.scope.function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    try:
        if name in cells:
            return Constant(cells[name].cell_contents)
        if name in function.__globals__:
            return Constant(function.__globals__[name])
        return Constant(getattr(builtins, name))
    except (AttributeError, ValueError):
        return frame.fail(f"the name {name}, which is not defined")


def read(frame: Frame, variable: Variable) -> Operand:
    body = frame.body
    if not frame.is_library:
        with body.when(body.compare("eq", body.read(variable.state), UNBOUND)):
            frame.fail("a variable that has no value yet")
    if variable.known:
        return variable.known
    variable.uses_slot = True
    value = Word(body.read(variable.slot))
    return MethodOf(value, variable.method) if variable.method else value


def bind(frame: Frame, variable: Variable, operand: Operand, *, is_steady: bool = False) -> None:
    """Bind a variable. `is_steady` says that this place binds it to the same operand each time."""
    body = frame.body
    if variable.may_change and not frame.is_library:
        with body.when(body.compare("eq", body.read(variable.state), READ_EARLY)):
            frame.run(memory.note_change)
    can_be_known = is_steady and variable.is_bound_once
    if can_be_known and not variable.uses_slot and _lasts(frame, operand):
        if isinstance(operand, Closure) and variable.may_change and not frame.is_library:
            _hold(operand, variable)
        variable.known = operand
    else:
        if isinstance(operand, MethodOf):
            if not can_be_known or (variable.uses_slot and not variable.method):
                raise DeclinedError(f"the method {operand.name}, in a variable that changes")
            variable.method = operand.name
            operand = operand.receiver
        body.write(variable.slot, word(frame, operand))
        variable.known = None
        variable.uses_slot = True
    body.write(variable.state, BOUND)


def _hold(function: Closure, variable: Variable) -> None:
    """A loop makes its function anew in the same slots, so a second name could not keep the old."""
    if function.holder not in (None, variable):
        raise DeclinedError("a second name for an inner function that a loop makes")
    earlier = variable.known  # if the loop's body is written once for each `yield` of a generator
    if isinstance(earlier, Closure) and (function.defaults or function.scope is not earlier.scope):
        raise DeclinedError("an inner function with values of its own, in a loop over a generator")
    function.holder = variable


def _lasts(frame: Frame, operand: Operand) -> bool:
    """Whether an operand means the same wherever it is used, and however often."""
    if isinstance(operand, Bound):
        return all(_lasts(frame, each) for each in (operand.function, *operand.leading))
    if frame.is_library:  # which takes care to use a generator only once
        return not isinstance(operand, Word | Truth)
    return isinstance(operand, Constant | Closure)
