"""Where the `firstmove` command starts."""

import signal
import time

from firstmove.basics import hash_seed


def main() -> None:
    hash_seed.restart_with_it()
    began = time.monotonic()
    # Importing takes half a second, and Ctrl-C then would print a library's traceback.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from firstmove.basics.locations import collect_seldom

    collect_seldom()  # before the other imports, which it speeds up
    from firstmove.cli import app
    from firstmove.study.progress import command_began

    command_began(began)
    signal.signal(signal.SIGINT, usual)
    app.main()


if __name__ == "__main__":
    main()
