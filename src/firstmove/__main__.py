import signal


def main() -> None:
    # Importing takes half a second, and Ctrl-C then would print a library's traceback.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from firstmove.cli import app

    signal.signal(signal.SIGINT, usual)
    app.main()


if __name__ == "__main__":
    main()
