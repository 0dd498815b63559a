"""Each kind of expression."""

import ast
import dataclasses
from collections.abc import Callable
from typing import Any

from firstmove.translation.compiler import calls
from firstmove.translation.compiler.attributes import attribute, is_only_a_field
from firstmove.translation.compiler.boxing import Join, apply, folded, truth, word
from firstmove.translation.compiler.constants import is_data
from firstmove.translation.compiler.emitter import Label, Ref
from firstmove.translation.compiler.frames import Frame, call, evaluate
from firstmove.translation.compiler.functions import call_function, define
from firstmove.translation.compiler.idioms import as_idiom
from firstmove.translation.compiler.loops import collect, elements, for_each
from firstmove.translation.compiler.operands import (
    Arguments,
    Constant,
    Consumer,
    Keywords,
    Lazy,
    MethodOf,
    Operand,
    Packed,
    Super,
    Word,
    packed,
    spelt_out,
)
from firstmove.translation.compiler.operations import compare, negated, operate, sliced, subscript
from firstmove.translation.compiler.source import (
    Comprehension,
    DeclinedError,
    codes_within,
    names_in,
)
from firstmove.translation.compiler.targets import assign, bounds_of
from firstmove.translation.compiler.variables import read, read_name
from firstmove.translation.library import raising
from firstmove.translation.library.strings import formatted
from firstmove.translation.runtime import dicts, iterators, operators, sequences, sets, values

MOST_SPREAD = 16  # items of a constant tuple, which a star gives one by one


def test(node: ast.expr, frame: Frame, yes: Label, no: Label) -> None:
    """Go to one label if an expression is true, and otherwise to the other."""
    body = frame.body
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            test(operand, frame, no, yes)
        case ast.BoolOp(operator, [*earlier, last]):
            for operand in earlier:
                onward = body.label()
                test(
                    operand,
                    frame,
                    *((onward, no) if isinstance(operator, ast.And) else (yes, onward)),
                )
                if not body.place(onward):
                    return
            test(last, frame, yes, no)
        case _:
            body.branch(truth(frame, evaluate(node, frame)), yes, no)


@evaluate.register
def _constant(node: ast.Constant, frame: Frame) -> Operand:
    return Constant(node.value)


@evaluate.register
def _name(node: ast.Name, frame: Frame) -> Operand:
    return read_name(frame, node.id)


@evaluate.register
def _named_expression(node: ast.NamedExpr, frame: Frame) -> Operand:
    value = Word(word(frame, evaluate(node.value, frame)))
    assign(node.target, frame, value)
    return value


@evaluate.register
def _lambda(node: ast.Lambda, frame: Frame) -> Operand:
    return define(frame, node)


@evaluate.register
def _attribute(node: ast.Attribute, frame: Frame) -> Operand:
    owner = evaluate(node.value, frame)
    if node.attr == "__class__":
        return calls.type_of(frame, owner)
    return attribute(frame, owner, node.attr)


@evaluate.register
def _subscript(node: ast.Subscript, frame: Frame) -> Operand:
    container = evaluate(node.value, frame)
    if isinstance(node.slice, ast.Slice):
        return sliced(frame, container, bounds_of(node.slice, frame))
    key = evaluate(node.slice, frame)
    if frame.may_catch and not frame.is_library and _are_values(container, key):
        call_function(frame, raising.before_subscript, Arguments([container, key]))
    return subscript(frame, container, key)


def _are_values(*operands: Operand) -> bool:
    """Whether each is data that may be used twice."""
    return all(
        isinstance(each, Word)
        or (isinstance(each, Constant) and is_data(each.value))
        or (isinstance(each, Packed) and _are_values(*each.items))
        for each in operands
    )


@evaluate.register
def _binary(node: ast.BinOp, frame: Frame) -> Operand:
    idiom = as_idiom(node, frame)
    return idiom or operate(frame, node.op, evaluate(node.left, frame), evaluate(node.right, frame))


@evaluate.register
def _unary(node: ast.UnaryOp, frame: Frame) -> Operand:
    operand = evaluate(node.operand, frame)
    if isinstance(node.op, ast.Not):
        return negated(frame, operand)
    return operate(frame, node.op, operand)


@evaluate.register
def _and_or(node: ast.BoolOp, frame: Frame) -> Operand:
    join = Join(frame)
    for each in node.values[:-1]:
        operand = _settled(frame, evaluate(each, frame))
        settles = negated(frame, operand) if isinstance(node.op, ast.And) else operand
        with join.case(truth(frame, settles)) as give:
            give(operand)
        if not frame.body.is_live:
            return join.result()
    join.add(evaluate(node.values[-1], frame))
    return join.result()


def _settled(frame: Frame, operand: Operand) -> Operand:
    """An operand that may be used twice."""
    return Word(word(frame, operand)) if isinstance(operand, Lazy) else operand


@evaluate.register
def _choice(node: ast.IfExp, frame: Frame) -> Operand:
    yes, no = frame.body.label(), frame.body.label()
    test(node.test, frame, yes, no)
    join = Join(frame)
    for label, branch in (yes, node.body), (no, node.orelse):
        if frame.body.place(label):
            join.add(evaluate(branch, frame))
    return join.result()


@evaluate.register
def _comparison(node: ast.Compare, frame: Frame) -> Operand:
    join = Join(frame)
    left = evaluate(node.left, frame)
    for operator, operand in zip(node.ops, node.comparators, strict=True):
        is_last = operand is node.comparators[-1]
        is_only_searched = is_last and isinstance(operator, ast.In | ast.NotIn)
        right = iterable_of(operand, frame) if is_only_searched else evaluate(operand, frame)
        if not is_last:
            right = _settled(frame, right)
        holds = compare(frame, operator, left, right)
        if is_last:
            join.add(holds)
            break
        with join.case(truth(frame, negated(frame, holds))) as give:
            give(Constant(False))
        left = right
    return join.result()


def iterable_of(node: ast.expr, frame: Frame) -> Operand:
    """Evaluate what is only gone through or searched, so that no constant display is made."""
    if isinstance(node, ast.List):
        return _tuple(ast.Tuple(node.elts), frame)
    return _frozen_display(node, frame) or evaluate(node, frame)


def _frozen_display(node: ast.expr, frame: Frame) -> Constant | None:
    """The frozenset that Python's compiler has made for a set of literals, with its order."""
    if not isinstance(node, ast.Set):
        return None
    # Python works out such members as 1 << 3 ahead too, so it is asked what it makes of these.
    alone = compile(f"lambda: _ in {ast.unparse(node)}", "", "eval").co_consts[0]
    members = alone.co_consts[-1]
    if not isinstance(members, frozenset) or alone.co_names != ("_",) or len(alone.co_consts) > 2:
        return None
    constants = (
        each for code in codes_within(frame.scope.function.__code__) for each in code.co_consts
    )
    for each in constants:
        if isinstance(each, frozenset) and sorted(map(repr, each)) == sorted(map(repr, members)):
            return Constant(each)
    return None


# Displays.


def _items(nodes: list[ast.expr], frame: Frame) -> tuple[list[Operand], Ref | None]:
    """A display's items up to its first star of unknown length, and a list of any from there."""
    items: list[Operand] = []
    more = None
    for node in nodes:
        is_starred = isinstance(node, ast.Starred)
        operand = evaluate(node.value if isinstance(node, ast.Starred) else node, frame)
        spread = spelt_out(operand) if is_starred else [operand]
        if spread is None or (isinstance(operand, Constant) and len(spread) > MOST_SPREAD):
            if more:
                frame.run(sequences.extend, more, elements(frame, operand))
            else:
                more = collect(frame, operand)
        elif more:
            for each in spread:
                frame.run(sequences.append, more, word(frame, each))
        else:
            items += spread
    return items, more


def _sequence(frame: Frame, kind: int, nodes: list[ast.expr]) -> Operand:
    items, more = _items(nodes, frame)
    if more and items:
        return Word(frame.run(sequences.joined, str(kind), word(frame, packed(items)), more))
    if more:
        return Word(more if kind == values.LIST else frame.run(sequences.as_tuple, more))
    if kind == values.TUPLE:
        return packed(items)
    if len(items) > 2 and isinstance(packed(items), Constant):
        return Word(frame.run(sequences.copied, str(kind), word(frame, packed(items))))
    words = [word(frame, item) for item in items]
    made = frame.run(sequences.new_list, str(len(words)))
    for index, each in enumerate(words):
        frame.run(values.put, made, str(index), each)
    return Word(made)


@evaluate.register
def _tuple(node: ast.Tuple, frame: Frame) -> Operand:
    return _sequence(frame, values.TUPLE, node.elts)


@evaluate.register
def _list(node: ast.List, frame: Frame) -> Operand:
    return _sequence(frame, values.LIST, node.elts)


@evaluate.register
def _set(node: ast.Set, frame: Frame) -> Operand:
    frozen = _frozen_display(node, frame) if len(node.elts) > 2 else None
    if frozen:
        return apply(frame, sets.constant_display_of, frozen)
    made = Word(frame.run(sets.new_set))
    for each in node.elts:
        if not isinstance(each, ast.Starred):
            apply(frame, sets.add_member, made, evaluate(each, frame))
        else:
            call(MethodOf(made, "update"), frame, Arguments([evaluate(each.value, frame)]))
    return made


@evaluate.register
def _dict(node: ast.Dict, frame: Frame) -> Operand:
    made = Word(frame.run(dicts.new_dict))
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            apply(frame, dicts.set_value, made, evaluate(key, frame), evaluate(value, frame))
        else:
            apply(frame, operators.spread_into, made, evaluate(value, frame))
    return made


@evaluate.register
def _f_string(node: ast.JoinedStr, frame: Frame) -> Operand:
    whole: Operand = Constant("")
    for index, part in enumerate(node.values):
        text = evaluate(part, frame)
        whole = operate(frame, ast.Add(), whole, text) if index else text
    return whole


@evaluate.register
def _f_string_part(node: ast.FormattedValue, frame: Frame) -> Operand:
    value = evaluate(node.value, frame)
    spec = evaluate(node.format_spec, frame) if node.format_spec else Constant("")
    known = folded(format, value, spec) if node.conversion == -1 else None
    return known or call_function(
        frame, formatted, Arguments([value, Constant(node.conversion), spec])
    )


# Comprehensions.


def _comprehension(node: Comprehension, frame: Frame, element: ast.expr) -> Lazy:
    """Its first iterable is worked out at once, and the rest when it is gone through."""
    first = iterable_of(node.generators[0].iter, frame)

    def run(consumer: Consumer) -> None:
        inner = frame.within(node, frame.scope.function, frame.scope)
        _nest(node.generators, first, inner, lambda: consumer.take(evaluate(element, inner)))

    outer = map(frame.scope.find, names_in(node).mentioned)
    return Lazy(run, [first, *filter(None, outer)])


def _nest(
    loops: list[ast.comprehension], iterable: Operand, frame: Frame, innermost: Callable[[], Any]
) -> None:
    loop, *inner_loops = loops
    body = frame.body

    def take(item: Operand) -> None:
        assign(loop.target, frame, item)
        onward = body.label()
        for condition in loop.ifs:
            passed = body.label()
            test(condition, frame, passed, onward)
            body.place(passed)
        if body.is_live and inner_loops:
            _nest(inner_loops, iterable_of(inner_loops[0].iter, frame), frame, innermost)
        elif body.is_live:
            innermost()
        body.place(onward)

    for_each(frame, iterable, Consumer(take))


@evaluate.register
def _generator(node: ast.GeneratorExp, frame: Frame) -> Operand:
    generator = _comprehension(node, frame, node.elt)
    first = generator.reads[0]
    if isinstance(first, Word):  # Python refuses it now, even if the generator is never run
        frame.run(iterators.check_iterable, first.ref)
    generator.binds_outside = any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))
    return generator


@evaluate.register
def _list_comprehension(node: ast.ListComp, frame: Frame) -> Operand:
    return Word(collect(frame, _comprehension(node, frame, node.elt)))


@evaluate.register
def _set_comprehension(node: ast.SetComp, frame: Frame) -> Operand:
    members = _comprehension(node, frame, node.elt)
    made = Word(frame.run(sets.new_set))
    members.run(Consumer(lambda member: apply(frame, sets.add_member, made, member)))
    return made


@evaluate.register
def _dict_comprehension(node: ast.DictComp, frame: Frame) -> Operand:
    pairs = _comprehension(node, frame, ast.Tuple([node.key, node.value]))
    made = Word(frame.run(dicts.new_dict))
    pairs.run(Consumer(lambda pair: apply(frame, dicts.set_value, made, *spelt_out(pair) or ())))
    return made


# Calls.


@evaluate.register
def _call(node: ast.Call, frame: Frame) -> Operand:
    idiom = as_idiom(node, frame)
    if idiom:
        return idiom
    if isinstance(node.func, ast.Attribute) and node.func.attr != "__class__":
        owner = evaluate(node.func.value, frame)
        is_known = isinstance(owner, Constant) or is_only_a_field(frame, node.func.attr)
        function = (
            attribute(frame, owner, node.func.attr) if is_known else MethodOf(owner, node.func.attr)
        )
    else:
        function = evaluate(node.func, frame)
    if isinstance(function, Constant) and function.value is super and not node.args:
        return _super(frame)
    positional, more = _items(node.args, frame)
    arguments = Arguments(positional, rest=Word(more) if more else None)
    for keyword in node.keywords:
        operand = evaluate(keyword.value, frame)
        if keyword.arg:
            arguments.keywords[keyword.arg] = operand
        elif isinstance(operand, Keywords):
            arguments.keywords |= operand.items
        elif _replaces_fields(function) and not arguments.more_keywords:
            arguments.more_keywords = Word(word(frame, operand))
        else:
            raise DeclinedError("a call with ** before a dict")
    if not frame.body.is_live:
        return Constant(None)
    frame.reach(node)
    result = call(function, frame, arguments)
    frame.reach(node)
    return result


def _replaces_fields(function: Operand) -> bool:
    if isinstance(function, Constant):
        return function.value is dataclasses.replace
    return isinstance(function, MethodOf) and function.name == "_replace"


def _super(frame: Frame) -> Operand:
    owner = read_name(frame, "__class__")
    receiver = frame.scope.find(frame.scope.function.__code__.co_varnames[0])
    if not isinstance(owner, Constant) or not receiver:
        raise DeclinedError("super() outside a method")
    return Super(owner.value, read(frame, receiver))
