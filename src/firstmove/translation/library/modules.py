"""The list of the library's modules. Importing one registers its stand-ins."""

from firstmove.translation.library import (
    builtins,
    itertools,
    lists,
    math,
    numbers,
    operator,
    strings,
    sums,
)

MODULES = [builtins, itertools, lists, math, numbers, operator, strings, sums]
