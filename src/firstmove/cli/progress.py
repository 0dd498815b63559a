"""A run's progress, read off the files that its jobs leave."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from firstmove.pipeline.plan import Plan


@contextmanager
def watching(plan: Plan) -> Iterator[Callable[[], None]]:
    """A function to call now and then: it moves bars on a terminal, and prints lines elsewhere."""
    outputs = {step.name: [*plan.needs(step), step.stamp] for step in plan.pending}
    outputs["(claims)"] = [plan.claims]
    waiting = {
        name: [file for file in files if not (plan.root / file).exists()]
        for name, files in outputs.items()
    }
    left, total = (sum(map(len, files.values())) for files in (waiting, outputs))
    kept = f"; {total - left:,} finished earlier" if left < total else ""
    print(f"Jobs to run: {left:,}{kept}.", flush=True)
    console = Console()
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    bars = Progress(*columns, TimeElapsedColumn(), console=console, transient=True)
    tasks = {name: bars.add_task(name, total=len(files)) for name, files in outputs.items()}

    def update() -> None:
        for name, before in waiting.items():
            waiting[name] = [file for file in before if not (plan.root / file).exists()]
            done = len(outputs[name]) - len(waiting[name])
            bars.update(tasks[name], completed=done)
            if not console.is_terminal and waiting[name] != before:
                print(f"  {name}: {done} of {len(outputs[name])} jobs done", flush=True)

    with bars if console.is_terminal else nullcontext():
        yield update
