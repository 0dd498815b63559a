"""The `match` statement."""

import ast
from typing import Any

from firstmove.translation.compiler.attributes import attribute
from firstmove.translation.compiler.boxing import truth, word
from firstmove.translation.compiler.emitter import Label, Ref, Slot
from firstmove.translation.compiler.expressions import test
from firstmove.translation.compiler.frames import Frame, call, evaluate, execute, execute_all
from firstmove.translation.compiler.loops import unpack
from firstmove.translation.compiler.operands import (
    Arguments,
    Constant,
    Operand,
    Packed,
    Word,
    describe,
)
from firstmove.translation.compiler.operations import compare
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.compiler.targets import assign
from firstmove.translation.runtime import sequences

# With these classes, a pattern such as `int(x)` matches x against the value itself.
MATCHED_WHOLE = (bool, int, float, str, tuple, list, set, frozenset, dict)


@execute.register
def _match(node: ast.Match, frame: Frame) -> None:
    body = frame.body
    subject = _settled(frame, evaluate(node.subject, frame))
    after = body.label()
    for case in node.cases:
        if not body.is_live:
            break
        chosen, onward = body.label(), body.label()
        frame.reach(case.pattern)
        captures: dict[str, Slot] = {}
        _Matcher(frame, captures, onward).match(case.pattern, subject)
        for name, slot in captures.items():  # as in Python, only once the whole pattern fits
            assign(ast.Name(name), frame, Word(body.read(slot)))
        test(case.guard or ast.Constant(True), frame, chosen, onward)
        body.place(chosen)
        execute_all(case.body, frame)
        body.jump(after)
        body.place(onward)
    body.place(after)


def _settled(frame: Frame, operand: Operand) -> Operand:
    """An operand that may be used many times. The tuple in `match a, b:` is still not made."""
    if isinstance(operand, Packed):
        return Packed([_settled(frame, each) for each in operand.items])
    return Word(word(frame, operand))


class _Matcher:
    """Writes code that runs on if a pattern fits, and otherwise goes to a label."""

    def __init__(self, frame: Frame, captures: dict[str, Slot], otherwise: Label) -> None:
        self._frame = frame
        self._captures = captures
        self._otherwise = otherwise

    def match(self, pattern: ast.pattern, subject: Operand) -> None:
        frame = self._frame
        match pattern:
            case ast.MatchValue(value):
                is_equal = compare(frame, ast.Eq(), subject, evaluate(value, frame))
                self._require(truth(frame, is_equal))
            case ast.MatchSingleton(value):
                self._require(truth(frame, compare(frame, ast.Is(), subject, Constant(value))))
            case ast.MatchAs(inner, name):
                if inner:
                    self.match(inner, subject)
                self._capture(name, subject)
            case ast.MatchStar(name):
                self._capture(name, subject)
            case ast.MatchOr(options):
                self._any_of(options, subject)
            case ast.MatchSequence(parts):
                self._sequence(parts, subject)
            case ast.MatchClass():
                self._instance(pattern, subject)
            case _:
                raise DeclinedError(f"the pattern {describe(pattern)}")

    def _require(self, condition: Ref) -> None:
        body = self._frame.body
        fits = body.label()
        body.branch(condition, fits, self._otherwise)
        body.place(fits)

    def _capture(self, name: str | None, subject: Operand) -> None:
        if name:
            if name not in self._captures:
                self._captures[name] = self._frame.body.slot()
            self._frame.body.write(self._captures[name], word(self._frame, subject))

    def _any_of(self, options: list[ast.pattern], subject: Operand) -> None:
        body = self._frame.body
        fits = body.label()
        for option in options:
            onward = body.label()
            _Matcher(self._frame, self._captures, onward).match(option, subject)
            body.jump(fits)
            body.place(onward)
        body.jump(self._otherwise)
        body.place(fits)

    def _sequence(self, parts: list[ast.pattern], subject: Operand) -> None:
        frame = self._frame
        stars = [index for index, part in enumerate(parts) if isinstance(part, ast.MatchStar)]
        if isinstance(subject, Packed):
            size = str(len(subject.items))
        else:
            size = frame.run(sequences.size_for_pattern, word(frame, subject))
        needed = str(len(parts) - len(stars))
        self._require(frame.body.compare("sge" if stars else "eq", size, needed))
        for part, item in zip(parts, unpack(frame, subject, len(parts), *stars), strict=True):
            self.match(part, item)

    def _instance(self, pattern: ast.MatchClass, subject: Operand) -> None:
        frame = self._frame
        wanted = evaluate(pattern.cls, frame)
        if not isinstance(wanted, Constant) or not isinstance(wanted.value, type):
            raise DeclinedError(f"the pattern {describe(pattern)}")
        subject = Word(word(frame, subject))
        self._require(truth(frame, call(Constant(isinstance), frame, Arguments([subject, wanted]))))
        if not frame.body.is_live:  # the program never makes one
            return
        names = _names_matched(pattern, wanted.value)
        items = [subject if name is None else attribute(frame, subject, name) for name in names]
        for part, item in zip([*pattern.patterns, *pattern.kwd_patterns], items, strict=True):
            self.match(part, item)


def _names_matched(pattern: ast.MatchClass, python_class: Any) -> list[str | None]:
    """The attribute that each part of a class's pattern stands for, or None for the value."""
    in_order = getattr(python_class, "__match_args__", ())
    if python_class in MATCHED_WHOLE:
        in_order = (None,)
    names = [*in_order[: len(pattern.patterns)], *pattern.kwd_attrs]
    is_wrong = len(set(names)) != len(pattern.patterns) + len(pattern.kwd_attrs)
    if is_wrong or not isinstance(in_order, tuple):
        raise DeclinedError(f"the pattern {describe(pattern)}, which does not suit its class")
    return names
