"""The list of the library's modules. Importing one registers its stand-ins."""

from firstmove.translation.library import (
    builtins,
    dicts,
    itertools,
    lists,
    math,
    numbers,
    operator,
    sets,
    strings,
    sums,
)

MODULES = [builtins, dicts, itertools, lists, math, numbers, operator, sets, strings, sums]
