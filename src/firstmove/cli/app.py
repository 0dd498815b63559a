"""The `firstmove` command."""

import io
import sys

import typer

from firstmove.basics.errors import UserError, in_plain_words
from firstmove.basics.process import collect_seldom
from firstmove.cli import browse, games, oski, oski_review, proofs, prune, solve, study
from firstmove.cli.output import plain_text

app = typer.Typer(
    help="Who has the edge in a small game, by how much, and how sure we are.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(study.init)
app.command()(study.run)
app.command()(study.replay)
app.command()(prune.prune)
app.command()(study.schema)
app.command()(browse.show)
app.command()(browse.claims)
app.command()(browse.dashboard)
app.command()(browse.report)
app.command("games")(games.list_games)
app.command()(solve.solve)
app.command()(proofs.prove)
app.command()(proofs.animal)
app.command()(proofs.verify)
app.command()(games.count)
app.command()(games.cats_game)

oski_app = typer.Typer(help="The word game OSKI.", no_args_is_help=True, rich_markup_mode=None)
oski_app.command()(oski.plays)
oski_app.command()(oski_review.review)
oski_app.command()(browse.komi)
oski_app.command()(oski.fetch)
app.add_typer(oski_app, name="oski")


def main() -> None:
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding == "ascii":
        sys.stdout.reconfigure(encoding="utf-8")  # even a board's name has a ×
    try:
        app(prog_name="firstmove")
    except (UserError, OSError) as error:
        sys.exit(f"Error: {plain_text(in_plain_words(error))}")
