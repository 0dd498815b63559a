"""The small language in which the runtime is written: Python's syntax, on 64-bit words.

A routine is never run by Python. compiler/routines.py compiles it, and allows only this:

- Every argument and variable is one signed word. `+ - * & | ^ ~ <<` wrap, `>>` keeps the sign, and
  a shift counts modulo 64. Comparisons are signed. There is no `/`, `//` or `%`: see `quotient`.
- Statements are `if`, `while`, `for ... in range(...)` with a constant step, `break`, `continue`,
  `return`, and assignment, as in `a, b = b, a` too. Expressions also have `and`, `or` and `not`,
  which give 0 or 1, and `x if y else z`.
- A global name is a whole number, another routine, or one of the instructions below.

Translated code can call a routine too, and then its annotations matter. A `Value` passes as it is,
an `int` is a Python integer on one side and a bare word on the other, and so for a `bool`.
"""

from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias, TypeVar

Value: TypeAlias = Any  # a word that stands for a Python value. See values.py
Address: TypeAlias = int
Function = TypeVar("Function", bound=Callable[..., Any])

ROUTINES: dict[Callable[..., Any], str] = {}  # how each was declared
INSTRUCTIONS: dict[Callable[..., Any], tuple[str, ...]] = {}  # each one's lines, for LLVM
DECLARATIONS: list[str] = []  # of what those lines call


def _declarer(sort: str) -> Callable[[Function], Function]:
    def declare(function: Function) -> Function:
        ROUTINES[function] = sort
        return function

    return declare


routine = _declarer("routine")  # LLVM decides whether to copy it into its callers
inlined = _declarer("inlined")  # always copied, so keep it to the quick case
apart = _declarer("apart")  # never copied
rare = _declarer("rare")  # never copied, and laid out of the way
entry = _declarer("entry")  # called from outside, with the address of a memory before its arguments
supplied = _declarer("supplied")  # has no body: each program supplies a Python function for it


def instruction(*lines: str, needs: str = "") -> Callable[[Function], Function]:
    """Declare an instruction by its lines for LLVM.

    In them, {0} and so on are its arguments, {r} is its result, and {r}a is a temporary.
    """

    def declare(function: Function) -> Function:
        INSTRUCTIONS[function] = lines
        if needs and needs not in DECLARATIONS:
            DECLARATIONS.append(needs)
        return function

    return declare


class SharedWords:
    """Words that all routines share, as in `state.top`. They last only for one entry's call."""

    def __getattr__(self, name: str) -> int:
        raise NotImplementedError

    def __setattr__(self, name: str, word: int) -> None:
        raise NotImplementedError


state = SharedWords()


def fail(reason: str) -> NoReturn:
    """Give up the entry's call, so that Python does the work instead.

    The reason is a literal, which can follow "it met", such as "an index out of range".
    """
    raise NotImplementedError


def text(literal: str) -> Value:
    """A literal string, as a value."""
    raise NotImplementedError


_ADDRESS = "{r}p = inttoptr i64 {0} to ptr"
_WORD = _ADDRESS, "{r}w = getelementptr i64, ptr {r}p, i64 {1}"
_HALF = _ADDRESS, "{r}w = getelementptr i32, ptr {r}p, i64 {1}"
_WIDENED = "{r} = zext i1 {r}b to i64"


@instruction(*_WORD, "{r} = load i64, ptr {r}w, align 8, !tbaa !1")
def load(address: Address, index: int) -> Any:
    """The word that lies `index` words past an address."""


@instruction(*_WORD, "store i64 {2}, ptr {r}w, align 8, !tbaa !1")
def store(address: Address, index: int, word: Any) -> None:
    """Write a word, `index` words past an address."""


@instruction(*_HALF, "{r}h = load i32, ptr {r}w, align 4, !tbaa !1", "{r} = sext i32 {r}h to i64")
def load_half(address: Address, index: int) -> Any:
    """An entry of an array of signed 32-bit numbers."""


@instruction(*_HALF, "{r}h = trunc i64 {2} to i32", "store i32 {r}h, ptr {r}w, align 4, !tbaa !1")
def store_half(address: Address, index: int, word: int) -> None:
    """Write an entry of an array of 32-bit numbers."""


@instruction(
    _ADDRESS,
    "{r}s = inttoptr i64 {1} to ptr",
    "{r}n = shl i64 {2}, 3",
    "call void @llvm.memmove.p0.p0.i64(ptr {r}p, ptr {r}s, i64 {r}n, i1 0), !tbaa !1",
    needs="declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)",
)
def copy_words(target: Address, source: Address, count: int) -> None:
    """Copy some words. The two stretches may overlap."""


@instruction(
    _ADDRESS,
    "{r}n = shl i64 {1}, 3",
    "call void @llvm.memset.p0.i64(ptr align 8 {r}p, i8 0, i64 {r}n, i1 0), !tbaa !1",
    needs="declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)",
)
def clear_words(target: Address, count: int) -> None:
    """Set some words to zero."""


@instruction("{r}b = icmp ult i64 {0}, {1}", _WIDENED)
def is_below(word: int, limit: int) -> Any:
    """Whether one word is less than another, if both are unsigned. So no negative one is small."""


@instruction("{r}n = and i64 {1}, 63", "{r} = lshr i64 {0}, {r}n")
def shifted_down(word: int, places: int) -> Any:
    """A shift to the right that brings in zeros."""


@instruction("{r} = sdiv i64 {0}, {1}")
def quotient(word: int, divisor: int) -> Any:
    """A division that rounds towards zero. The caller must rule out 0, and -2**63 over -1."""


@instruction("{r} = srem i64 {0}, {1}")
def remainder(word: int, divisor: int) -> Any:
    """What `quotient` leaves."""


@instruction("{r} = udiv i64 {0}, {1}")
def unsigned_quotient(word: int, divisor: int) -> Any:
    """A division of unsigned words. The caller must rule out 0."""


def _overflow(operation: str) -> Callable[[Function], Function]:
    name = f"@llvm.s{operation}.with.overflow.i64"
    return instruction(
        f"{{r}}p = call {{{{i64, i1}}}} {name}(i64 {{0}}, i64 {{1}})",
        "{r}b = extractvalue {{i64, i1}} {r}p, 1",
        _WIDENED,
        needs=f"declare {{i64, i1}} {name}(i64, i64)",
    )


@_overflow("add")
def sum_overflows(left: int, right: int) -> Any:
    """Whether `left + right` wraps."""


@_overflow("sub")
def difference_overflows(left: int, right: int) -> Any:
    """Whether `left - right` wraps."""


@_overflow("mul")
def product_overflows(left: int, right: int) -> Any:
    """Whether `left * right` wraps."""


@instruction("{r} = call i64 @llvm.ctpop.i64(i64 {0})", needs="declare i64 @llvm.ctpop.i64(i64)")
def count_ones(word: int) -> Any:
    """The bits that are set."""


@instruction(
    "{r} = call i64 @llvm.ctlz.i64(i64 {0}, i1 0)", needs="declare i64 @llvm.ctlz.i64(i64, i1)"
)
def leading_zeros(word: int) -> Any:
    """The zeros above the highest bit that is set. For 0, they are 64."""


@instruction(
    "{r} = call i64 @llvm.expect.i64(i64 {0}, i64 1)",
    needs="declare i64 @llvm.expect.i64(i64, i64)",
)
def likely(truth: Any) -> Any:
    """A comparison's result, with a hint that it is usually true."""


@instruction(
    "{r}b = call i1 @llvm.is.constant.i64(i64 {0})",
    _WIDENED,
    needs="declare i1 @llvm.is.constant.i64(i64)",
)
def is_constant(word: int) -> Any:
    """Whether LLVM has worked a word out ahead. It must only choose between ways to one result."""


@instruction(
    "{r}p = call ptr @llvm.stacksave.p0()",
    "{r} = ptrtoint ptr {r}p to i64",
    needs="declare ptr @llvm.stacksave.p0()",
)
def stack_top() -> Any:
    """How far down the machine's stack has grown."""


@instruction(_ADDRESS, "{r} = call i64 {r}p(i64 {1}, i64 {2})")
def call_out(function: Address, first: Any, second: Any) -> Any:
    """Call a C function of two words, such as one that ctypes has made."""


@instruction("{r} = ptrtoint ptr @escape to i64")
def escape_route() -> Any:
    """The 128 words by which `fail` finds its way out of the present entry."""


@instruction("{r} = ptrtoint ptr @named to i64")
def named_table() -> Any:
    """Two words for each named value: what it stands for or else 0, and its name as a string."""


@instruction("{r} = ptrtoint ptr @classes to i64")
def class_table() -> Any:
    """A word for each class, of the traits that values.py lists."""
