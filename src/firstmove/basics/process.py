"""Settings for a process that is all ours: a command or a job."""

import atexit
import gc


def collect_seldom() -> None:
    """Compiling and proving make many objects, and little garbage."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # the last collection would take a third of a short job's time
