"""Compiles the runtime's routines. runtime/words.py describes their small language."""

import ast
import builtins
from collections.abc import Callable
from typing import Any

from firstmove.translation.compiler.emitter import Body, Label, Ref, Slot, literal
from firstmove.translation.compiler.module import Module, symbol_of
from firstmove.translation.compiler.source import definition_of
from firstmove.translation.runtime import words

ATTRIBUTES = {"inlined": "alwaysinline", "apart": "noinline", "rare": "noinline cold"}
OPERATIONS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
RELATIONS = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "slt",
    ast.LtE: "sle",
    ast.Gt: "sgt",
    ast.GtE: "sge",
}


class RoutineCompiler:
    """Writes one routine. A mistake in it is our own, and raises a `SyntaxError`."""

    def __init__(self, module: Module, routine: Any) -> None:
        self._module = module
        self._routine = routine
        definition = definition_of(routine)
        assert isinstance(definition, ast.FunctionDef)
        self._statements = definition.body
        parameters = [each.arg for each in definition.args.args]
        attributes = ATTRIBUTES.get(words.ROUTINES[routine], "")
        self._body = Body(symbol_of(routine), ["i64"] * len(parameters), attributes)
        self._slots = {name: self._body.slot() for name in routine.__code__.co_varnames}
        for name, word in zip(parameters, self._body.parameters, strict=True):
            self._body.write(self._slots[name], word)
        self._loops: list[tuple[Label, Label]] = []  # where `continue` and `break` go

    def text(self) -> str:
        self._run(self._statements)
        self._body.give("0")
        return self._body.text()

    def _mistake(self, node: ast.stmt | ast.expr) -> SyntaxError:
        place = f"{self._routine.__code__.co_filename}, line {node.lineno}"
        return SyntaxError(f"{place}: a routine cannot have `{ast.unparse(node)[:80]}`")

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self._body.is_live:
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        body = self._body
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(value):
                self._word(value)
            case ast.Return(value):
                body.give(self._word(value) if value else "0")
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, word in zip(targets, list(map(self._word, values)), strict=True):
                    body.write(self._slot(target), word)
            case ast.Assign(targets, value):
                word = self._word(value)
                for target in targets:
                    body.write(self._slot(target), word)
            case ast.AnnAssign(target, _, ast.expr() as value):
                body.write(self._slot(target), self._word(value))
            case ast.AugAssign(target, operator, value):
                whole = ast.copy_location(ast.BinOp(target, operator, value), node)
                body.write(self._slot(target), self._word(whole))
            case ast.If(test, then, otherwise):
                self._either(test, lambda: self._run(then), lambda: self._run(otherwise))
            case ast.While(test, statements, []):
                self._loop(lambda yes, no: self._test(test, yes, no), statements, lambda: None)
            case ast.For(target, ast.Call(ast.Name("range"), limits), statements, []):
                self._count(self._slot(target), limits, statements)
            case ast.Continue():
                body.jump(self._loops[-1][0])
            case ast.Break():
                body.jump(self._loops[-1][1])
            case _:
                raise self._mistake(node)

    def _either(
        self, test: ast.expr, then: Callable[[], Any], otherwise: Callable[[], Any]
    ) -> None:
        body = self._body
        yes, no, after = body.label(), body.label(), body.label()
        self._test(test, yes, no)
        for label, write in (yes, then), (no, otherwise):
            if body.place(label):
                write()
            body.jump(after)
        body.place(after)

    def _loop(
        self,
        test: Callable[[Label, Label], None],
        statements: list[ast.stmt],
        step: Callable[[], None],
    ) -> None:
        body = self._body
        top, inside, onward, after = (body.label() for _ in range(4))
        body.place(top)
        test(inside, after)
        body.place(inside)
        self._loops.append((onward, after))
        self._run(statements)
        self._loops.pop()
        body.place(onward)
        step()
        body.jump(top)
        body.place(after)

    def _count(self, variable: Slot, limits: list[ast.expr], statements: list[ast.stmt]) -> None:
        body = self._body
        given = list(map(self._word, limits))
        start, stop = given[:2] if len(given) > 1 else ("0", given[0])
        stride = int(given[2]) if len(given) == 3 else 1
        counter = body.slot()
        body.write(counter, start)

        def test(yes: Label, no: Label) -> None:
            now, within = body.read(counter), body.label()
            body.branch(body.compare("slt" if stride > 0 else "sgt", now, stop), within, no)
            body.place(within)
            body.write(variable, now)
            body.jump(yes)

        def step() -> None:
            body.write(counter, body.value(f"add nsw i64 {body.read(counter)}, {stride}"))

        self._loop(test, statements, step)

    def _test(self, node: ast.expr, yes: Label, no: Label) -> None:
        body = self._body
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self._test(operand, no, yes)
            case ast.BoolOp(operator, [*earlier, last]):
                for operand in earlier:
                    onward = body.label()
                    targets = (onward, no) if isinstance(operator, ast.And) else (yes, onward)
                    self._test(operand, *targets)
                    body.place(onward)
                self._test(last, yes, no)
            case ast.Call(ast.Name("likely") as hint, [ast.BoolOp(ast.And() as operator, parts)]):
                hinted: list[ast.expr] = [ast.Call(hint, [part], []) for part in parts]
                self._test(ast.BoolOp(operator, hinted), yes, no)  # LLVM would lose a hint on all
            case _:
                body.branch(self._word(node), yes, no)

    def _slot(self, node: ast.expr) -> Slot:
        match node:
            case ast.Name(name) if name in self._slots:
                return self._slots[name]
            case ast.Attribute(ast.Name("state"), name):
                return self._module.state(name)
        raise self._mistake(node)

    def _global(self, node: ast.expr) -> Any:
        """What a global name means, or an attribute of one, such as `hashing.hash_of`."""
        match node:
            case ast.Name(name):
                return self._routine.__globals__.get(name, getattr(builtins, name, None))
            case ast.Attribute(owner, name):
                return getattr(self._global(owner), name)
        raise self._mistake(node)

    def _word(self, node: ast.expr) -> Ref:
        body = self._body
        match node:
            case ast.Constant(int(number)):
                return literal(number)
            case ast.Name(name) if name in self._slots:
                return body.read(self._slots[name])
            case ast.Attribute(ast.Name("state")):
                return body.read(self._slot(node))
            case ast.Name() | ast.Attribute() if isinstance(self._global(node), int):
                return literal(self._global(node))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return literal(-number)
            case ast.UnaryOp(ast.USub(), operand):
                return body.value(f"sub i64 0, {self._word(operand)}")
            case ast.UnaryOp(ast.Invert(), operand):
                return body.value(f"xor i64 -1, {self._word(operand)}")
            case ast.UnaryOp(ast.Not()) | ast.BoolOp():
                return self._choice(node, ast.Constant(1), ast.Constant(0))
            case ast.IfExp(test, then, otherwise):
                return self._choice(test, then, otherwise)
            case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))):
                return literal(base**power)
            case ast.BinOp(left, operator, right) if type(operator) in OPERATIONS:
                first, second = self._word(left), self._word(right)
                if isinstance(operator, ast.LShift | ast.RShift):
                    second = body.value(f"and i64 {second}, 63")
                return body.value(f"{OPERATIONS[type(operator)]} i64 {first}, {second}")
            case ast.Compare():
                return self._comparison(node)
            case ast.Call(function, arguments, []):
                return self._call(node, self._global(function), arguments)
        raise self._mistake(node)

    def _choice(self, test: ast.expr, then: ast.expr, otherwise: ast.expr) -> Ref:
        result = self._body.slot()
        self._either(
            test,
            lambda: self._body.write(result, self._word(then)),
            lambda: self._body.write(result, self._word(otherwise)),
        )
        return self._body.read(result)

    def _comparison(self, node: ast.Compare) -> Ref:
        """All the operands of a chain are worked out first."""
        body = self._body
        left = self._word(node.left)
        result = "1"
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(operator, ast.In | ast.NotIn) and isinstance(operand, ast.Tuple):
                found = "0"
                for option in map(self._word, operand.elts):
                    found = body.value(f"or i64 {found}, {body.compare('eq', left, option)}")
                holds = body.compare("ne" if isinstance(operator, ast.In) else "eq", found, "0")
            elif type(operator) in RELATIONS:
                right = self._word(operand)
                holds = body.compare(RELATIONS[type(operator)], left, right)
                left = right
            else:
                raise self._mistake(node)
            result = holds if result == "1" else body.value(f"and i64 {result}, {holds}")
        return result

    def _call(self, node: ast.expr, function: Any, arguments: list[ast.expr]) -> Ref:
        if function is words.fail:
            (reason,) = arguments
            is_literal = isinstance(reason, ast.Constant)
            self._module.fail(
                self._body, ast.literal_eval(reason) if is_literal else self._global(reason)
            )
            return "0"
        if function is words.text:
            return self._module.constants.word_for(ast.literal_eval(arguments[0]))
        given = list(map(self._word, arguments))
        if function in (min, max) and len(given) == 2:
            bit = self._body.value(
                f"icmp {'slt' if function is min else 'sgt'} i64 {', '.join(given)}"
            )
            return self._body.value(f"select i1 {bit}, i64 {given[0]}, i64 {given[1]}")
        is_known = function in words.ROUTINES or function in words.INSTRUCTIONS
        if not is_known or len(given) != function.__code__.co_argcount:
            raise self._mistake(node)
        return self._module.call(self._body, function, *given)
