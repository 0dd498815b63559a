"""The forms from which programs.py draws random programs.

In a form, <int> is a hole for any form of that sort, and @ is a number that makes a name new. The
sorts keep most programs from raising an exception, but not all: `xs.pop()` may find nothing. No
form may run for ever, as `xs += iter(xs)` would.
"""

# What every program can use.
PRELUDE = '''
import math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from fractions import Fraction
from functools import reduce
from itertools import accumulate, chain, combinations, groupby, islice, product, takewhile
from typing import NamedTuple

STEPS = ((0, 1), (1, 0), (-1, 1))
WORTH = {0: 5, 1: -7, 2: 2**70}
CORNERS = frozenset({0, 2, 8, 16, -3})


class Point(NamedTuple):
    x: int
    y: int = 0

    def moved(self, step):
        return Point(self.x + step, self.y - step)


class Side(Enum):
    RED = 0
    BLUE = 1

    @property
    def other(self):
        return Side.BLUE if self is Side.RED else Side.RED


class Rank(IntEnum):
    NONE = 0
    PAWN = 1
    KING = 3


@dataclass(frozen=True, order=True)
class Piece:
    at: Point
    rank: int = 1

    @property
    def height(self):
        return self.at.y + self.rank


@dataclass
class Box:
    count: int
    things: list = field(default_factory=list)

    def put(self, thing):
        assert len(self.things) < 50
        self.things.append(thing)
        self.count += 1
        return self.count


def note(log, value):
    """Shows the order of evaluation."""
    log.append(value)
    return value


def check_growth(log, *values):
    """Ends a loop that goes on too long, or that doubles something at every turn."""
    log.append(None)
    assert len(log) < 200
    for value in values:
        assert abs(value) < 2**400 if isinstance(value, int) else len(value) < 100


def blend(first, second=2, *others, scale=1):
    return (first - second + sum(others)) * scale


def common_factor(first, second):
    return first if second == 0 else common_factor(second, first % second)


def is_even(count):
    return count == 0 or is_odd(count - 1)


def is_odd(count):
    return count != 0 and is_even(count - 1)


def flatten(nest):
    for part in nest:
        if isinstance(part, (list, tuple)):
            yield from flatten(part)
        else:
            yield part


def rises(numbers):
    last = None
    for number in numbers:
        if last is not None and number > last:
            yield number - last
        last = number


def noting(log, numbers):
    for number in numbers:
        log.append(number)
        yield number
    log.append("end")
'''

# A program's arguments, and how it makes each other variable that it uses.
ARGUMENTS = "a, b, t, s"
VARIABLES = {
    "i": "len(t)",
    "j": "2",
    "log": "[]",
    "xs": "list(t)",
    "ys": "[b, 3, a]",
    "seen": "set(t)",
    "table": "{1: a, b: 2}",
    "grid": "[[a, b], list(t) + [0]]",
    "queue": "deque(t)",
    "p": "Point(a, b)",
    "piece": "Piece(Point(b), a)",
    "box": "Box(a)",
    "side": "Side(len(t) % 2)",
    "thing": "None",
}
CASES = [
    (3, 5, (4, 1, 3, 1, 5), "XO.X."),
    (0, -1, (2, 0, -6, 9), "ab, ba"),
    (-7, 2, (8, 16, 0, 24, 1, 32, 8), "..X"),
    (True, 1, (1, True, 0, False), "X"),
    (2**62 - 1, -(2**62), (2**62, -3, 7), " 12 "),
    (2**64 + 5, 4, (-(2**70), 2**63, 2, 2), "OOOO.o"),
    (1, 0, (), ""),
]

# The forms that end a deep expression.
LEAVES = {
    "int": "a | b | i | j | a | b | i | 0 | 1 | 2 | -1 | 7 | True | 2**62 | 2**64 | Rank.KING",
    "small": "0 | 1 | 2 | 3 | j % 3 | a % 4",
    "bound": "0 | 1 | 2 | -1 | -2 | 9 | None | b % 5 - 2",
    "bool": "True | False | (a < b) | (i == 1) | (b > 0) | (not a)",
    "str": "s | s | 'X' | '.' | '' | 'XO' | 'ab'",
    "list": "xs | xs | ys | [] | [1, 2, 3]",
    "tuple": "t | t | () | (a, b) | (3, 1, 2) | p",
    "set": "seen | seen | CORNERS | {8, 0, 16} | {a, b}",
    "dict": "table | table | WORTH | {}",
    "point": "p | piece.at | Point(1, 2)",
    "piece": "piece",
    "side": "side | Side.RED",
    "lazy": "iter(xs) | (i + 1 for i in t)",
    "each": "xs | ys | t | seen | table | queue | range(3)",
    "number": "a | 0.5 | 1.0 | Fraction(1, 3)",
    "any": "a | s | t | xs | None | thing | side | p",
    "pattern": "_ | 0 | 1 | None | True | 'X' | Side.RED | () | Rank.KING",
}

# One form to a line.
EXPRESSIONS = {
    "int": """
        (<int> + <int>)
        (<int> - <int>)
        (<int> * <int>)
        (<int> // (<int> or 3))
        (<int> % (<int> or -3))
        (<int> // <int>)
        (<int> & <int>)
        (<int> | <int>)
        (<int> ^ <int>)
        (<int> << <int> % 70)
        (<int> >> <int> % 70)
        ((<int>) ** (<small>))
        (-<int>)
        (~int(<int>))
        abs(<int>)
        (<int>).bit_length()
        (<int>).bit_count()
        <bool>
        (<int> if <bool> else <int>)
        (<int> and <int>)
        (<int> or <int>)
        note(log, <int>)
        note(log, <int>)
        len(<list>)
        len(<str>)
        len(<set>)
        len(<dict>)
        <list>[<small>]
        (<tuple> + (5,))[-1]
        grid[<int> % 2][-1]
        STEPS[<int> % 3][<bool>]
        sum(<each>)
        sum(<each>, <int>)
        min(<int>, <int>)
        max(<int>, <int>, <int>)
        max(<each>, default=<int>)
        min(<each>, key=lambda i: <int>, default=0)
        next(<lazy>, <int>)
        reduce(lambda i, j: i - <small> * j, <each>, <int>)
        <list>.count(<int>)
        (*<tuple>, a).index(a)
        <str>.count(<str>)
        <str>.find(<str>, <bound>)
        ord((<str> + "z")[0])
        int(str(<int>))
        <dict>.get(<int>, <int>)
        Counter(<each>)[<int>]
        table.setdefault(<int>, <int>)
        table.pop(<int>, 0)
        xs.pop()
        box.put(<int>)
        box.count
        <point>.x
        <point>[1]
        <piece>.height
        <side>.value
        divmod(<int>, 5)[<bool>]
        int(<number>)
        math.floor(<number>)
        round(<number>)
        blend(<int>)
        blend(<int>, scale=<int>, second=<int>)
        blend(1, 2, *<each>)
        common_factor(<int>, <small>)
        (lambda i, j=<int>: <int>)(<int>)
    """,
    "small": "(<int> % 4)",
    "bound": "(<int> % 9 - 4)",
    "bool": """
        (<int> < <int>)
        (<int> >= <int>)
        (<int> == <int>)
        (<int> <= <int> < <int>)
        (<int> != <int> == <int>)
        (<any> == <any>)
        (<any> != <any>)
        (<any> is None)
        (<side> is <side>)
        (<number> < <number>)
        (<number> == <int>)
        (<tuple> < <tuple>)
        (<list> >= <list>)
        (<str> < <str>)
        (<set> <= <set>)
        (<piece> > <piece>)
        (<int> in <each>)
        (<int> not in <each>)
        (<any> in (<any>, <any>))
        (<int> in {1, 2, 7})
        (<str> in <str>)
        (not <any>)
        bool(<any>)
        (<bool> and <bool>)
        (<bool> or <bool>)
        (<bool> & <bool>)
        (<bool> ^ <bool>)
        any(<bool> for i in <each>)
        all(<bool> for i in <each>)
        any(<each>)
        isinstance(<any>, int)
        isinstance(<any>, (str, tuple))
        isinstance(<any>, Point | Side | bool)
        <str>.startswith(<str>)
        <str>.isupper()
        <set>.isdisjoint(<each>)
        is_even(<small>)
    """,
    "str": """
        (<str> + <str>)
        (<str> * (<small>))
        <str>[<bound>:<bound>]
        <str>[::-1]
        (<str> + "#")[-1]
        "XO."[<int> % 3]
        str(<int>)
        repr(<list>)
        f"{<int>}:{(<int>) + 0:03}"
        <str>.replace(<str>, <str>)
        <str>.swapcase()
        <str>.strip(<str>)
        <str>.join(<str>.split("."))
        "".join(sorted(<str>))
        "".join(<str> for i in <each>)
        <side>.name
        max(<str>, <str>)
        (<str> or <str>)
    """,
    "list": """
        [<int>, <int>]
        [*<each>, <int>]
        [<int>, *<each>, *<each>]
        list(<each>)
        list(<lazy>)
        (<list> + <list>)
        (<list> * (<small>))
        <list>[<bound>:<bound>]
        <list>[<bound>:<bound>:-1]
        <list>[::<int> % 5 - 2 or 3]
        <list>.copy()
        [<int> for i in <each>]
        [<int> for i in <each> if <bool>]
        [<int> for i in <each> for j in <each> if <bool>]
        [<int> for i, j in <pairs>]
        sorted(<each>)
        sorted(<each>, key=lambda i: <int>, reverse=<bool>)
        grid[<bool>]
        box.things
        (<list> or <list>)
        (<list> if <bool> else <list>)
    """,
    "tuple": """
        (<int>,)
        (<int>, <int>, <int>)
        (*<each>, <int>)
        tuple(<each>)
        tuple(<lazy>)
        (<tuple> + <tuple>)
        ((<small>) * <tuple>)
        <tuple>[<bound>:<bound>]
        (t[:<small>] + (<int>,) + t[<small> + 1:])
        <point>
        max(<pairs>, default=())
        min(<tuple>, <tuple>)
    """,
    "set": """
        {<int>, <int>, <int>}
        {*<each>, <int>}
        set(<each>)
        frozenset(<each>)
        {<int> for i in <each>}
        (<set> | <set>)
        (<set> & <set>)
        (<set> - <set>)
        (<set> ^ <set>)
        <set>.union(<each>)
        <set>.intersection(<each>)
        <set>.difference(<each>)
        <set>.copy()
    """,
    "dict": """
        {<int>: <int>, <int>: <int>}
        {**<dict>, <int>: <int>}
        {<int>: <int> for i in <each>}
        dict(<pairs>)
        dict.fromkeys(<each>, <int>)
        (<dict> | <dict>)
        <dict>.copy()
        Counter(<each>)
    """,
    "point": """
        Point(<int>, <int>)
        Point(y=<int>, x=<int>)
        Point(*(<tuple> + (1, 2))[:2])
        <point>._replace(y=<int>)
        <point>.moved(<int>)
        <piece>.at
    """,
    "piece": """
        Piece(<point>)
        Piece(<point>, rank=<int>)
        replace(<piece>, rank=<int>)
        max(<piece>, <piece>)
    """,
    "side": """
        <side>.other
        Side(<int> % 2)
        (<side> if <bool> else <side>)
    """,
    "lazy": """
        (<int> for i in <each>)
        (<int> for i in <each> if <bool>)
        (<int> for i, j in <pairs>)
        iter(<each>)
        map(lambda i: <int>, <each>)
        map(blend, <each>, <each>)
        filter(lambda i: <bool>, <each>)
        filter(None, <each>)
        reversed(<list>)
        reversed(<tuple>)
        chain(<each>, <each>)
        islice(<each>, <small>)
        accumulate(<each>)
        takewhile(lambda i: <bool>, <each>)
        rises(<each>)
        flatten([<int>, <list>, grid])
        noting(log, <each>)
    """,
    "each": """
        <list>
        <list>
        <tuple>
        <set>
        <dict>
        <dict>.values()
        <dict>.keys()
        <lazy>
        <lazy>
        range(<small>)
        range(<int> % 5, -2, -1 - <small>)
    """,
    "pairs": """
        enumerate(<each>)
        enumerate(<each>, <int>)
        zip(<each>, <each>)
        <dict>.items()
        STEPS
        product(<each>, range(2))
        combinations(<tuple>[:4], 2)
        {(<int>, i) for i in <each>}
        [<point>, <point>]
        Counter(<each>).most_common(2)
        ((i, len(list(run))) for i, run in groupby(<each>))
    """,
    "number": """
        <int>
        (<int> / (<int> or 2))
        (<number> + <number>)
        (<number> * <number>)
        (-<number>)
        Fraction(<int>, 6)
        max(<number>, <number>)
    """,
    "any": """
        <int>
        <bool>
        <number>
        <str>
        <list>
        <tuple>
        <set>
        <dict>
        <point>
        <piece>
        <side>
        (<any>, <any>)
        [<any>]
        list(<pairs>)
        (<any> or <any>)
        (<any> and <any>)
        (<any> if <bool> else <any>)
    """,
    # Whatever the types, so that most of these raise.
    "wild": """
        <any> + <any>
        <any> * (<small>)
        <any> - <any>
        <any> | <any>
        <any> < <any>
        <any> in <any>
        -<any>
        (thing or <any>)[<any>]
        (thing or <any>)[1:]
        len(<any>)
        list(<any>)
        sum(<any>)
        sorted([<any>, <any>])
        len({<any>, <any>})
        (thing or <any>).count(<any>)
        (thing or <any>).x
        range(<any> == 1, 3)[<any>]
    """,
    "pattern": """
        [<pattern>, <pattern>]
        [<pattern>, *_]
        [*_, <pattern>, <pattern>]
        Point(<pattern>, y=<pattern>)
        Piece(rank=<pattern>)
        int(<pattern>)
        str()
        list()
        (2 | -1 | None | [_])
    """,
}

# One form to a line. <turn> is a call of `check_growth`.
SIMPLE_STATEMENTS = """
    a = <int>
    b = <int>
    a += <int>
    b -= <int>
    a ^= <int>
    a = b + (b := <int>) + b
    xs = [b := <int> for i in <each>]
    a = any((b := i) > 2 for i in <each>)
    a, b = <int>, <int>
    a, b = b, a
    a = b = <int>
    a, *xs = <each>
    *ys, a, b = *<each>, 1, 2
    (a, b), i = <point>, <int>
    a, xs[a % 2] = <int>, <int>
    xs[0], xs[-1] = xs[-1], xs[0]
    s = <str>
    s += <str>
    t = <tuple>
    t += <tuple>
    xs = <list>
    ys = xs
    xs = ys = <list>
    xs += <list>
    xs += (<int> for i in <tuple>)
    xs += islice(<each>, 9)
    ys *= <small>
    xs.append(<int>)
    ys.append(<int>)
    xs.extend(<set>)
    xs.extend(islice(<lazy>, 9))
    xs.insert(<int> % 7 - 3, <int>)
    xs.remove(<int>)
    xs.reverse()
    ys.sort(key=lambda i: <int>)
    xs[<small>] = <int>
    ys[<int> % 2] += <int>
    xs[<bound>:<bound>] = <each>
    del xs[<bound>:<bound>]
    del ys[0]
    grid[<bool>] = <list>
    grid[<bool>][0] -= <int>
    grid[<bool>] += <tuple>
    grid = [<list>] * 2
    grid = [row[:] for row in grid]
    seen = set(<set>)
    seen.add(<int>)
    seen.discard(<int>)
    seen |= <set>
    seen -= <set>
    seen.update(<each>)
    table = dict(<dict>)
    table[<int>] = <int>
    table[1] += <int>
    table.update(<pairs>)
    table = defaultdict(int, table)
    queue.append(<int>)
    queue.appendleft(<int>)
    a = queue.popleft()
    p = <point>
    piece = <piece>
    side = <side>
    box.count += <int>
    box.things = <list>
    box = replace(box, count=<int>)
    thing = <any>
    thing = <any>
    thing = <wild>
    log.append(<any>)
    log.append(<any>)
    log.append(<any>)
"""

# A blank line ends each form.
COMPOUND_STATEMENTS = """
    if <bool>:
        <block>

    if <any>:
        <block>
    elif <bool>:
        <block>
    else:
        <block>

    if <bool>:
        return <any>

    if <bool> and <bool>:
        raise ValueError(a)

    for i in <each>:
        <turn>
        <block>

    for i in xs:
        <turn>
        if <bool>:
            xs.remove(i)
        elif len(xs) < 6:
            xs.append(<int>)

    for i, j in <pairs>:
        <turn>
        if <bool>:
            continue
        <block>

    for j in <each>:
        <turn>
        <block>
        if <bool>:
            break
    else:
        <block>

    left@ = <small>
    while left@ > 0:
        <turn>
        left@ -= 1
        if <bool>:
            break
        <block>
    else:
        <block>

    if <bool>:
        maybe@ = <int>
    a = maybe@ if <bool> else 0

    for last@ in <each>:
        pass
    b = last@

    gone@ = <int>
    if <bool>:
        del gone@
    a = gone@

    once@ = <any>
    <block>
    log.append(once@)

    def change@(i, j=<int>):
        nonlocal a, xs
        a += i
        xs = <list>
        return <int>
    <block>
    b = <int> + change@(<int>) - a + change@(j=1, i=2)

    late@ = lambda: (a, <int>)
    <block>
    log.append(late@())

    def adder@(i):
        return lambda j: i + <int>
    first@ = adder@(<int>)
    second@ = adder@(<int>)
    log.append((first@(1), second@(2)))

    def descend@(depth, i):
        nonlocal b
        if depth <= 0:
            return <int>
        b ^= depth
        return descend@(depth - 1, <int>) - descend@(depth - 2, i) + a
    a = descend@(<small>, <int>)

    def produce@(j):
        for i in <each>:
            if <bool>:
                return
            yield <int>
        yield from <each>
    for i in produce@(<int>):
        <turn>
        <block>

    stored@ = <lazy>
    <block>
    log.append(list(stored@))

    half@ = <lazy>
    a = next(half@, 0)
    log.append((<int> in half@, list(half@), list(half@)))

    shared@ = iter(<each>)
    log.append(list(zip(shared@, shared@)))

    view@ = table.items()
    <block>
    log.append(list(view@))

    add@ = xs.append
    <block>
    add@(<int>)

    try:
        <block>
    except (IndexError, ValueError):
        a = -1

    match <any>:
        case [i, *rest@] if isinstance(i, int) and <bool>:
            log.append(rest@)
        case <pattern> if a != 2:
            <block>
        case int(j) | Point(_, j):
            <block>

    match <int>, <any>:
        case 0 | 1, <pattern>:
            <block>
        case i, (<pattern> as thing) if <bool>:
            <block>
        case _:
            <block>
"""
