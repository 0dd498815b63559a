"""Where the `firstmove` command starts."""

import signal
import sys
import threading
import time

from firstmove.basics import hash_seed

SLOW_START_SECONDS = 1.5


def main() -> None:
    hash_seed.restart_with_it()
    began = time.monotonic()
    # Importing takes half a second, and Ctrl-C then would print a library's traceback.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A balance is long work, and on a busy machine even the imports would keep it silent.
    slow_start = threading.Timer(SLOW_START_SECONDS, print, ["Starting."], {"file": sys.stderr})
    if sys.argv[1:2] == ["balance"]:
        slow_start.start()
    from firstmove.basics.locations import collect_seldom

    collect_seldom()  # before the other imports, which it speeds up
    from firstmove.cli import app
    from firstmove.study.progress import command_began

    slow_start.cancel()
    command_began(began)
    signal.signal(signal.SIGINT, usual)
    app.main()


if __name__ == "__main__":
    main()
