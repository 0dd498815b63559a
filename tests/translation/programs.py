"""Random programs, drawn from the forms in grammar.py."""

import itertools
import random
import re
import warnings
from textwrap import dedent, indent

from tests.translation import grammar

HOLE = re.compile(r"<([a-z]+)>")
GROWING = ("a", "b", "s", "t", "xs", "ys")  # the variables that a loop could double
EXPRESSION_DEPTH = 3
BLOCK_DEPTH = 2

LEAVES = {sort: forms.split(" | ") for sort, forms in grammar.LEAVES.items()}
EXPRESSIONS = {
    sort: dedent(forms).strip().splitlines() for sort, forms in grammar.EXPRESSIONS.items()
}
SIMPLE_STATEMENTS = dedent(grammar.SIMPLE_STATEMENTS).strip().splitlines()
COMPOUND_STATEMENTS = dedent(grammar.COMPOUND_STATEMENTS).strip().split("\n\n")


class ProgramWriter:
    """Writes the program that a seed stands for."""

    def __init__(self, seed):
        self.name = f"program_{seed}"
        self.random = random.Random(seed)
        self.new_numbers = itertools.count()

    def program(self):
        """A function that gives all its variables. Python's compiler refuses a few, which go."""
        while True:
            text = self.function(self.block(BLOCK_DEPTH, most_statements=3))
            try:
                with warnings.catch_warnings(action="error"):
                    compile(text, self.name, "exec")
            except SyntaxError:
                continue
            return text

    def function(self, block):
        used = [name for name in grammar.VARIABLES if re.search(rf"\b{name}\b", block)]
        lines = [f"{name} = {grammar.VARIABLES[name]}" for name in used]
        lines += [block, f"return {', '.join([grammar.ARGUMENTS, *used])}"]
        return f"def {self.name}({grammar.ARGUMENTS}):\n" + indent("\n".join(lines), "    ")

    def block(self, depth, most_statements):
        count = self.random.randint(1, most_statements)
        return "\n".join(self.statement(depth) for _ in range(count))

    def statement(self, depth):
        is_compound = self.random.random() < depth / 4
        form = self.random.choice(COMPOUND_STATEMENTS if is_compound else SIMPLE_STATEMENTS)
        lines = form.replace("@", str(next(self.new_numbers))).splitlines()
        return "\n".join(self.line(line, depth) for line in lines)

    def line(self, form, depth):
        margin = form.removesuffix(form.lstrip())
        if form.strip() == "<block>":
            return indent(self.block(depth - 1, most_statements=2), margin)
        if form.strip() == "<turn>":
            return f"{margin}check_growth(log, {', '.join(GROWING)})"
        return self.filled(form, EXPRESSION_DEPTH)

    def filled(self, form, depth):
        return HOLE.sub(lambda hole: self.expression(hole[1], depth), form)

    def expression(self, sort, depth):
        if sort in LEAVES and self.random.random() >= depth / (EXPRESSION_DEPTH + 1):
            return self.random.choice(LEAVES[sort])
        return self.filled(self.random.choice(EXPRESSIONS[sort]), depth - 1)


def module_of(seeds):
    """A module whose function `run` calls the program of any of these seeds."""
    programs = [ProgramWriter(seed).program() for seed in seeds]
    choices = [
        f"    if seed == {seed}:\n        return program_{seed}({grammar.ARGUMENTS})"
        for seed in seeds
    ]
    run = "\n".join([f"def run(seed, {grammar.ARGUMENTS}):", *choices])
    return "\n\n\n".join([grammar.PRELUDE, *programs, run]) + "\n"
