"""Calling a function that is written in Python: the user's, or a stand-in of the library's.

A user's function becomes one of LLVM's, made for the constants that it is given, such as `self`.
Stand-ins, inner functions and generators are copied into their callers instead, unless they recur.
"""

import ast
import inspect
from dataclasses import replace
from functools import lru_cache
from inspect import Parameter, Signature
from typing import Any

from firstmove.translation.compiler.boxing import Join, keeper, run_early, within_reach, word
from firstmove.translation.compiler.constants import is_data, is_frozen
from firstmove.translation.compiler.emitter import Body, Slot
from firstmove.translation.compiler.frames import (
    BOUND,
    Frame,
    Scope,
    call,
    evaluate,
    execute_all,
)
from firstmove.translation.compiler.loops import for_each, unpack
from firstmove.translation.compiler.operands import (
    Arguments,
    Bound,
    Closure,
    Constant,
    Consumer,
    Keywords,
    Lazy,
    Operand,
    Packed,
    Variable,
    Word,
    is_function,
)
from firstmove.translation.compiler.source import (
    DeclinedError,
    Definition,
    definition_of,
    is_only_passed_on,
    is_ours,
    names_in,
)
from firstmove.translation.compiler.variables import bind, read
from firstmove.translation.library.registry import VIEWS
from firstmove.translation.runtime import iterators, memory, sequences, values

MOST_LINES = 150_000  # of one function, with all that is copied into it
WRONG_ARGUMENTS = "a call with the wrong arguments"
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)

Bindings = dict[str, Operand]  # by parameter


def match_arguments(frame: Frame, signature: Signature, arguments: Arguments) -> Bindings | None:
    """Each parameter's operand, or None if Python would refuse the call."""
    parameters = signature.parameters.values()
    starred = next((each.name for each in parameters if each.kind is each.VAR_POSITIONAL), None)
    positional, rest = arguments.positional, arguments.rest
    if rest:  # it is taken to hold just the arguments that are needed
        unfilled = [each for each in parameters if each.kind in POSITIONAL][len(positional) :]
        needed = [each for each in unfilled if each.name not in arguments.keywords]
        if starred:
            *taken, rest = unpack(frame, rest, len(needed) + 1, star=len(needed))  # type: ignore[assignment]
        else:
            taken = _spread_over(frame, rest, needed, may_pad=needed == unfilled)
        positional = [*positional, *taken]
    try:
        given = signature.bind(*positional, **arguments.keywords).arguments
    except TypeError:
        return None
    bindings: Bindings = {}
    for each in parameters:
        if each.kind is each.VAR_POSITIONAL:
            bindings[each.name] = Packed(list(given.get(each.name, ())))
        elif each.kind is each.VAR_KEYWORD:
            bindings[each.name] = Keywords(given.get(each.name, {}))
        elif each.name in given:
            bindings[each.name] = given[each.name]
        elif isinstance(each.default, Variable):
            bindings[each.name] = read(frame, each.default)
        else:
            bindings[each.name] = Constant(each.default)
    if starred and rest:
        whole = word(frame, bindings[starred]), word(frame, rest)
        bindings[starred] = Word(frame.run(sequences.joined, str(values.TUPLE), *whole))
    return bindings


def _spread_over(
    frame: Frame, rest: Word, parameters: list[Parameter], *, may_pad: bool
) -> list[Operand]:
    """An operand for each parameter, as in `Move(*pair)`. Plain defaults make up a shortfall."""
    defaults = tuple(each.default for each in parameters if each.default is not each.empty)
    if defaults and may_pad and is_frozen(defaults):
        fillers = word(frame, Constant(defaults))
        padded = frame.run(sequences.with_defaults, rest.ref, fillers, str(len(parameters)))
        return unpack(frame, Word(padded), len(parameters))
    return unpack(frame, rest, len(parameters) - len(defaults) or len(parameters))


@lru_cache(maxsize=4_096)
def signature_of(function: Any) -> Signature:
    return inspect.signature(function, follow_wrapped=False)


def call_function(frame: Frame, function: Any, arguments: Arguments) -> Operand:
    """Call one of Python's function objects."""
    bindings = match_arguments(frame, signature_of(function), arguments)
    if bindings is None:
        if is_ours(function) and arguments.keywords:
            raise DeclinedError(f"a call with the keywords {', '.join(arguments.keywords)}")
        return frame.fail(WRONG_ARGUMENTS)
    return _Call(frame, definition_of(function), function, bindings).result()


def call_cached(frame: Frame, function: Any, arguments: Arguments) -> Operand:
    """Call a function whose result Python would keep."""
    result = word(frame, call(Constant(function), frame, arguments))
    frame.run(iterators.mark_as_cached, result)
    return Word(result)


@call.register
def _call_closure(function: Closure, frame: Frame, arguments: Arguments) -> Operand:
    listed = function.node.args
    kinds = (
        (listed.posonlyargs, Parameter.POSITIONAL_ONLY),
        (listed.args, Parameter.POSITIONAL_OR_KEYWORD),
        ([listed.vararg], Parameter.VAR_POSITIONAL),
        (listed.kwonlyargs, Parameter.KEYWORD_ONLY),
        ([listed.kwarg], Parameter.VAR_KEYWORD),
    )
    parameters = [
        Parameter(each.arg, kind, default=function.defaults.get(each.arg, Parameter.empty))
        for nodes, kind in kinds
        for each in filter(None, nodes)
    ]
    bindings = match_arguments(frame, Signature(parameters), arguments)
    if bindings is None:
        return frame.fail(WRONG_ARGUMENTS)
    return _Call(frame, function.node, function.scope.function, bindings, function).result()


@call.register
def _call_bound(function: Bound, frame: Frame, arguments: Arguments) -> Operand:
    return call(function.function, frame, arguments.after(*function.leading))


def define(frame: Frame, node: Definition) -> Closure:
    """An inner function or a lambda, with its defaults worked out."""
    listed = node.args
    last_first = reversed([*listed.posonlyargs, *listed.args])
    positional = list(zip(last_first, reversed(listed.defaults), strict=False))[::-1]
    defaults = {}
    for parameter, default in (
        *positional,
        *zip(listed.kwonlyargs, listed.kw_defaults, strict=True),
    ):
        if default:
            variable = Variable(frame.body.slot(), frame.body.slot(), True, may_change=False)
            bind(frame, variable, evaluate(default, frame), is_steady=True)
            defaults[parameter.arg] = variable
    return Closure(node, frame.scope, defaults)


class _Call:
    """One call, whose arguments have been matched to the function's parameters."""

    def __init__(
        self,
        frame: Frame,
        node: Definition,
        function: Any,
        bindings: Bindings,
        closure: Closure | None = None,
    ) -> None:
        self.frame = frame
        self.node = node
        self.function = function
        self.closure = closure
        self.bindings = bindings
        if not is_ours(function):  # a user's code may go through a generator twice
            self.bindings = {name: self._settled(each) for name, each in bindings.items()}

    def _settled(self, operand: Operand) -> Operand:
        if isinstance(operand, Packed):
            return Packed([self._settled(each) for each in operand.items])
        return Word(word(self.frame, operand)) if isinstance(operand, Lazy) else operand

    @property
    def _recurs(self) -> bool:
        """A stand-in can come up within itself, as in `sum(sum(row) ...)`, yet never recurs."""
        return self.node in self.frame.callers and not is_ours(self.function)

    def result(self) -> Operand:
        if len(self.frame.body) > MOST_LINES:
            raise DeclinedError("a function that grows too large")
        if names_in(self.node).is_generator:
            reads = [*self.bindings.values(), *filter(None, [self.closure])]
            is_view = self.function in VIEWS
            return Lazy(self._run_generator, [*reads], is_view, maker=self.function)
        must_be_copied = any(
            is_function(each) or isinstance(each, Keywords) for each in self.bindings.values()
        )
        is_copied = must_be_copied or self.closure or is_ours(self.function) or self.frame.may_catch
        return self._copied(self.frame) if is_copied and not self._recurs else self._called()

    def _run_generator(self, consumer: Consumer) -> None:
        frame = self.frame
        if not self._recurs:
            self._copied(frame, consumer)
            return

        def all_at_once(each: Consumer) -> None:
            for_each(frame, self._called(), each)

        if consumer.only_keeps:
            all_at_once(consumer)
        else:
            reads = [*self.bindings.values(), *filter(None, [self.closure])]
            for_each(frame, Word(run_early(frame, Lazy(all_at_once, [*reads]))), consumer)

    def _copied(self, outer: Frame, consumer: Consumer | None = None) -> Operand:
        """Write the function's code where `outer` has got to."""
        frame = outer.within(self.node, self.function, self.closure.scope if self.closure else None)
        results = Join(frame)
        frame.callers = (*outer.callers, self.node)
        frame.consumer = consumer
        frame.give = (lambda _: results.add(Constant(None))) if consumer else results.add
        for name, operand in self.bindings.items():
            variable = frame.scope.variables[name]
            is_spread = name == getattr(self.node.args.vararg, "arg", "")
            if isinstance(operand, Keywords):  # any other use needs a real dict
                is_spread = frame.is_library or is_only_passed_on(name, self.node)
            if variable.is_bound_once and (frame.is_library or is_spread or is_function(operand)):
                variable.known = operand
                frame.body.write(variable.state, BOUND)
            else:
                bind(frame, variable, operand, is_steady=True)
        if isinstance(self.node, ast.Lambda):
            frame.reach(self.node)
            results.add(evaluate(self.node.body, frame))
        else:
            execute_all(self.node.body, frame)
            results.add(Constant(None))
        return results.result()

    def _called(self) -> Word:
        """Call a function of LLVM's, writing it first if need be. A generator gives a list."""
        frame, program = self.frame, self.frame.program
        fixed = {
            name: each
            for name, each in self.bindings.items()
            if isinstance(each, Constant) and not is_data(each.value)
        }
        passed = [name for name in self.bindings if name not in fixed]
        words = [word(frame, self.bindings[name]) for name in passed]
        key = self.function, *((name, _identity(each.value)) for name, each in fixed.items())
        symbols = self.closure.symbols if self.closure else program.symbols
        if key not in symbols:
            name = getattr(self.node, "name", "lambda")
            symbols[key] = f'@"{name}.{len(program.module.functions)}.{len(program.unfinished)}"'
            self._write(symbols[key], fixed, passed)
        is_recursive = symbols[key] in program.unfinished
        if is_recursive:
            frame.run(memory.enter_recursion)
        slots = self.closure and self.closure.slots
        result = frame.body.call(symbols[key], words, slots or ())
        if is_recursive:
            frame.run(memory.leave_recursion)
        return Word(result)

    def _write(self, symbol: str, fixed: dict[str, Constant], passed: list[str]) -> None:
        program = self.frame.program
        inner = None
        slots: list[Slot] = []
        if self.closure:
            for reached in within_reach(self.closure, set()):
                if isinstance(reached, Variable):
                    reached.uses_slot = True  # even if it is bound only later, to a constant
            inner = _Mirror(slots, len(passed)).of(self.closure)
            self.closure.slots = slots
            inner.slots = [f"%p{len(passed) + index}" for index in range(len(slots))]
        body = Body(symbol, ["i64"] * len(passed) + ["ptr"] * len(slots))
        frame = Frame(program, body, Scope(self.function, {}), place=self.frame.place)
        bindings = {**fixed, **dict(zip(passed, map(Word, body.parameters), strict=False))}
        itself = _Call(frame, self.node, self.function, bindings, inner)
        program.unfinished.add(symbol)
        if names_in(self.node).is_generator:
            kept = frame.run(sequences.new_list, "0")
            itself._copied(frame, keeper(frame, kept))
            body.give(kept)
        else:
            body.give(word(frame, itself._copied(frame)))
        program.unfinished.remove(symbol)
        program.module.functions.append(body.text())


def _identity(thing: Any) -> Any:
    """What tells one constant from another. A bound method is made anew each time it is named."""
    return thing if inspect.isroutine(thing) else id(thing)


class _Mirror:
    """Copies a closure and its scopes, for a function that is handed their slots as parameters."""

    def __init__(self, slots: list[Slot], first_parameter: int) -> None:
        self._slots = slots  # the originals, as they are met
        self._first_parameter = first_parameter
        self._copies: dict[Any, Any] = {}

    def of(self, thing: Any) -> Any:
        if thing is None or isinstance(thing, Constant):
            return thing
        if thing not in self._copies:
            if not isinstance(thing, Closure | Scope | Variable):
                raise DeclinedError("an inner function that calls itself, beside such arguments")
            self._copies[thing] = replace(thing)
            self._fill(self._copies[thing])
        return self._copies[thing]

    def _fill(self, copy: Any) -> None:
        if isinstance(copy, Closure):
            is_first = len(self._copies) == 1
            copy.slots, copy.symbols = None, copy.symbols if is_first else {}
            copy.scope, copy.defaults = self.of(copy.scope), self._each_of(copy.defaults)
        elif isinstance(copy, Scope):
            copy.variables, copy.parent = self._each_of(copy.variables), self.of(copy.parent)
        else:
            copy.slot, copy.state = self._parameter(copy.slot), self._parameter(copy.state)
            copy.known = self.of(copy.known)

    def _each_of(self, parts: dict[str, Any]) -> dict[str, Any]:
        return {name: self.of(part) for name, part in parts.items()}

    def _parameter(self, slot: Slot) -> Slot:
        self._slots.append(slot)
        return f"%p{self._first_parameter + len(self._slots) - 1}"
