"""The list of the library's modules. Importing one registers its stand-ins."""

from firstmove.translation.library import math, numbers, operator, strings

MODULES = [math, numbers, operator, strings]
