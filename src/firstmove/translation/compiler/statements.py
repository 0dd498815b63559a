"""Each kind of statement, but for `match`, `try` and `raise`, which have files of their own."""

import ast
import sys

from firstmove.translation.compiler.attributes import attribute
from firstmove.translation.compiler.boxing import apply, word
from firstmove.translation.compiler.emitter import Label
from firstmove.translation.compiler.expressions import iterable_of, test
from firstmove.translation.compiler.frames import (
    BOUND,
    UNBOUND,
    Frame,
    evaluate,
    execute,
    execute_all,
)
from firstmove.translation.compiler.functions import define
from firstmove.translation.compiler.idioms import as_idiom
from firstmove.translation.compiler.loops import elements, for_each
from firstmove.translation.compiler.operands import (
    Constant,
    Consumer,
    Lazy,
    Operand,
    Packed,
    Word,
    describe,
)
from firstmove.translation.compiler.operations import operate, sliced, subscript
from firstmove.translation.compiler.records import set_field
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.compiler.targets import assign, bounds_of
from firstmove.translation.runtime import lists, memory, operators


@execute.register(ast.Pass)
@execute.register(ast.Nonlocal)
def _nothing(node: ast.stmt, frame: Frame) -> None:
    pass


@execute.register
def _expression(node: ast.Expr, frame: Frame) -> None:
    match node.value:
        case ast.Yield(value) if frame.consumer:
            frame.consumer.take(evaluate(value, frame) if value else Constant(None))
        case ast.YieldFrom(value) if frame.consumer:
            for_each(frame, iterable_of(value, frame), frame.consumer)
        case value:
            evaluate(value, frame)


@execute.register
def _return(node: ast.Return, frame: Frame) -> None:
    frame.give(evaluate(node.value, frame) if node.value else Constant(None))


@execute.register
def _assign(node: ast.Assign, frame: Frame) -> None:
    operand = evaluate(node.value, frame)
    if len(node.targets) > 1 and not isinstance(operand, Constant):
        operand = Word(word(frame, operand))
    for target in node.targets:
        assign(target, frame, operand, is_steady=True)


@execute.register
def _annotated(node: ast.AnnAssign, frame: Frame) -> None:
    if node.value:
        assign(node.target, frame, evaluate(node.value, frame), is_steady=True)


@execute.register
def _augmented(node: ast.AugAssign, frame: Frame) -> None:
    def changed(old: Operand) -> Operand:
        old = Word(word(frame, old))
        operand = evaluate(node.value, frame)
        if isinstance(operand, Lazy) and isinstance(node.op, ast.Add):
            frame.run(operators.begin_extending, old.ref)
            operand.run(Consumer(lambda item: apply(frame, operators.extend_by_one, old, item)))
            return old
        return operate(frame, node.op, old, operand, is_in_place=True)

    match node.target:
        case ast.Attribute(owner_node, name):
            owner = evaluate(owner_node, frame)
            set_field(frame, owner, name, changed(attribute(frame, owner, name)), is_forced=False)
        case ast.Subscript(owner_node, ast.Slice() as part):
            owner = Word(word(frame, evaluate(owner_node, frame)))
            bounds = bounds_of(part, frame)
            new = Word(elements(frame, changed(sliced(frame, owner, bounds))))
            apply(frame, lists.set_slice, owner, *bounds, new)
        case ast.Subscript(owner_node, key_node):
            owner = Word(word(frame, evaluate(owner_node, frame)))
            key = Word(word(frame, evaluate(key_node, frame)))
            apply(frame, operators.set_item, owner, key, changed(subscript(frame, owner, key)))
        case target:
            assign(target, frame, as_idiom(node, frame) or changed(evaluate(target, frame)))


@execute.register
def _delete(node: ast.Delete, frame: Frame) -> None:
    for target in node.targets:
        match target:
            case ast.Subscript(owner, ast.Slice() as part):
                apply(frame, lists.delete_slice, evaluate(owner, frame), *bounds_of(part, frame))
            case ast.Subscript(owner, key):
                apply(frame, operators.delete_item, evaluate(owner, frame), evaluate(key, frame))
            case ast.Name(name) if name in frame.scope.variables:
                evaluate(target, frame)  # it must be bound
                assign(target, frame, Constant(None))
                frame.body.write(frame.scope.variables[name].state, UNBOUND)
            case _:
                raise DeclinedError(f"deleting {describe(target)}")


@execute.register
def _define(node: ast.FunctionDef, frame: Frame) -> None:
    if node.decorator_list:
        raise DeclinedError(f"a decorator on the inner function {node.name}")
    assign(ast.Name(node.name), frame, define(frame, node), is_steady=True)


@execute.register(ast.Import)
@execute.register(ast.ImportFrom)
def _import(node: ast.Import | ast.ImportFrom, frame: Frame) -> None:
    """Only a module of Python's own is sure to be the same one that the function would get."""
    for alias in node.names:
        name = node.module if isinstance(node, ast.ImportFrom) else alias.name
        if name not in sys.stdlib_module_names or (isinstance(node, ast.ImportFrom) and node.level):
            raise DeclinedError(f"{describe(node)} within a function")
        module = Constant(__import__(name))
        found = attribute(frame, module, alias.name) if isinstance(node, ast.ImportFrom) else module
        assign(ast.Name(alias.asname or alias.name), frame, found, is_steady=True)


@execute.register
def _assert(node: ast.Assert, frame: Frame) -> None:
    yes, no = frame.body.label(), frame.body.label()
    test(node.test, frame, yes, no)
    frame.body.place(no)
    frame.fail("an assertion that is false")
    frame.body.place(yes)


@execute.register
def _if(node: ast.If, frame: Frame) -> None:
    body = frame.body
    yes, no, after = body.label(), body.label(), body.label()
    test(node.test, frame, yes, no)
    for label, statements in (yes, node.body), (no, node.orelse):
        body.place(label)
        execute_all(statements, frame)
        body.jump(after)
    body.place(after)


def _one_turn(statements: list[ast.stmt], frame: Frame, after: Label) -> None:
    onward = frame.body.label()
    frame.loops.append((onward, after))
    execute_all(statements, frame)
    frame.loops.pop()
    frame.body.place(onward)


@execute.register
def _while(node: ast.While, frame: Frame) -> None:
    body = frame.body
    top, inside, otherwise, after = (body.label() for _ in range(4))
    body.place(top)
    test(node.test, frame, inside, otherwise)
    body.place(inside)
    frame.run(memory.take_step)
    _one_turn(node.body, frame, after)
    body.jump(top)
    body.place(otherwise)
    execute_all(node.orelse, frame)
    body.place(after)


@execute.register
def _for(node: ast.For, frame: Frame) -> None:
    after = frame.body.label()
    iterable = iterable_of(node.iter, frame)
    is_unrolled = frame.is_library and isinstance(iterable, Packed)

    def take(item: Operand) -> None:
        if is_unrolled and isinstance(node.target, ast.Name):
            variable = frame.scope.variables[node.target.id]
            variable.known = item
            frame.body.write(variable.state, BOUND)
        else:
            assign(node.target, frame, item)
        _one_turn(node.body, frame, after)

    if is_unrolled and isinstance(iterable, Packed):
        for item in iterable.items:
            take(item)
    else:
        for_each(frame, iterable, Consumer(take))
    execute_all(node.orelse, frame)
    frame.body.place(after)


@execute.register
def _break(node: ast.Break, frame: Frame) -> None:
    frame.body.jump(frame.loops[-1][1])


@execute.register
def _continue(node: ast.Continue, frame: Frame) -> None:
    frame.body.jump(frame.loops[-1][0])
