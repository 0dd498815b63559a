"""`firstmove oski`, and `firstmove.play_oski`."""

import sys
from pathlib import Path
from typing import Annotated, Any, cast

import polars as pl
import typer

from firstmove.basics.errors import UserError
from firstmove.basics.fields import BadKeyError
from firstmove.basics.text import as_text, read_text
from firstmove.games.outcomes import SEATS
from firstmove.kinds.komi import komi_sentence, summary
from firstmove.oski import hexagon
from firstmove.oski.analysis import Advice, Analyst, Review, review
from firstmove.oski.hexagon import Choice
from firstmove.oski.komi import LITTLE_GOLEM, by_setting
from firstmove.oski.lexicon import Lexicon
from firstmove.oski.players import OskiPlayer
from firstmove.oski.position import check_position, legal_plays, unlisted_note
from firstmove.oski.posted import parts, posted_games
from firstmove.oski.rules import OskiRules, split_words
from firstmove.oski.selfplay import OskiSelfplay
from firstmove.oski.transcript import IllegalGameError, horizon, result_phrase, score_phrase
from firstmove.oski.wordlists import BUILT_IN, retrieve
from firstmove.present.terminal import current_results, print_json, print_rows, print_sheet
from firstmove.study.direct import JsonOption, ResultsOption, checked, one_game, only_arm
from firstmove.study.experiment import frame

MAX_NODES = 5_000_000  # about half a minute

MaxWordLengthOption = Annotated[int | None, typer.Option(help="By default, any length.")]
LexiconOption = Annotated[str, typer.Option(help="sowpods, twl06, or a file.")]
SkipNamesOption = Annotated[
    bool, typer.Option("--skip-names", help="Leave out the capitalised words of your list.")
]
MinNeighboursOption = Annotated[int, typer.Option(help="Letters a new one must touch.")]
WordBanOption = Annotated[str, typer.Option(help="repeats, containing or both.")]
MinWordLengthOption = Annotated[int, typer.Option(help="The shortest word allowed.")]


def words_and_rules(
    lexicon: str, max_word_length: int | None, skip_names: bool, **rules: Any
) -> tuple[Lexicon, OskiRules]:
    typed = {"lexicon": lexicon, "max_word_length": max_word_length, "rules": rules}
    setting = checked(OskiSelfplay, typed | {"skip_names": skip_names})
    try:
        source = setting.inputs(Path())["lexicon"]
    except BadKeyError as error:
        raise UserError(f"--lexicon: {error}") from error
    if source.warning:
        print(f"Warning: {source.warning}", file=sys.stderr)
    return setting.load_lexicon({"lexicon": source.path or retrieve(source.name)}), setting.rules


def print_board(letters: str, radius: int) -> None:
    """With the cells' numbers beside it."""
    numbers = [str(cell + 1) for cell in range(len(letters))]
    drawings = (hexagon.draw(labels, radius) for labels in (letters, numbers))
    for left, right in zip(*drawings, strict=True):
        print(left.ljust(8 * radius + 8) + right.rstrip())


def fetch() -> None:
    """Download the built-in word lists into the cache, unless they are there."""
    for name in BUILT_IN:
        print(f"{name} is at {retrieve(name)}")


def plays(
    board: Annotated[
        str, typer.Option(help="19 characters in reading order, with . for an empty cell.")
    ],
    played: Annotated[str, typer.Option(help="The words so far, opener included: SAW,WASP")] = "",
    max_word_length: MaxWordLengthOption = None,
    lexicon: LexiconOption = "sowpods",
    skip_names: SkipNamesOption = False,
    min_neighbours: MinNeighboursOption = 2,
    word_ban: WordBanOption = "both",
    min_word_length: MinWordLengthOption = 3,
    as_json: JsonOption = False,
    depth: Annotated[
        int | None, typer.Option(help="Rank the plays over this many plies; 2 weighs the reply.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Rank them to the end. Quick with up to 5 cells empty.")
    ] = False,
    max_nodes: Annotated[
        int, typer.Option(help="Past this many positions in all, values are left open.")
    ] = MAX_NODES,
) -> None:
    """List every legal play in a position, or rank them."""

    (letters, radius), words = (
        hexagon.read_board(board, "--board"),
        [parts(play)[0] for play in split_words(played)],
    )
    for word in words:
        if not word.isalpha():
            raise UserError(f"--played: '{word}' is not a word. Part the words with commas.")
    if exact and depth is not None:
        raise UserError("Give --depth or --exact, but not both.")
    checked(OskiPlayer, {"name": "look-ahead", "depth": depth, "max_nodes": max_nodes})
    vocabulary, rules = words_and_rules(
        lexicon,
        max_word_length,
        skip_names,
        radius=radius,
        min_neighbours=min_neighbours,
        word_ban=word_ban,
        min_word_length=min_word_length,
    )
    check_position(vocabulary, rules, letters, words)
    if note := unlisted_note(letters, words):
        print(f"Warning: {note}", file=sys.stderr)
    left = letters.count(hexagon.EMPTY)
    plies = left if exact else min(depth or 0, left)
    found: list[dict[str, Any]]
    if plies:
        basis = "exact" if plies == left else "look-ahead"
        found = [
            play._asdict()
            | {"value": gain, "plies": plies, "basis": "open" if gain is None else basis}
            for play, gain in Analyst(vocabulary, rules).rank(letters, words, plies, max_nodes)
        ]
    else:
        found = [play._asdict() for play in legal_plays(vocabulary, rules, letters, words)]
    found = [play | {"cell": play["cell"] + 1} for play in found]
    if as_json:
        print_json(found)
        return
    print_board(letters, rules.radius)
    print(f"\nLegal plays: {len(found):,}, by {sum(play['paths'] for play in found):,} paths.")
    if found and plies:
        _print_ranked(found, horizon(plies, is_exact=plies == left))
    elif found:
        rows = [_row(play) for play in sorted(found, key=lambda play: -len(play["word"]))]
        print()
        print_rows(_HEADINGS, rows, _NUMBERS)


_HEADINGS = ["points", "cell", "letter", "word", "paths"]
_NUMBERS = ["value", "points", "cell", "paths"]


def _row(play: dict[str, Any]) -> list[Any]:
    return [len(play["word"]), *(play[heading] for heading in _HEADINGS[1:])]


def _print_ranked(found: list[dict[str, Any]], reach: str) -> None:
    print(f"A value is the mover's points less the other side's {reach}, with best play.")
    if unknown := sum(play["value"] is None for play in found):
        print(f"The nodes ran out with {unknown:,} open. Raise --max-nodes, or lower --depth.")
    values = ("open" if play["value"] is None else f"{play['value']:+}" for play in found)
    rows = [[value, *_row(play)] for value, play in zip(values, found, strict=True)]
    print()
    print_rows(["value", *_HEADINGS], rows, _NUMBERS)


MEGABYTES = 1


def review_command(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="The opener, then each word. Or pipe them in."),
    ] = None,
    file: Annotated[Path | None, typer.Option(help="A file with the words.")] = None,
    game: Annotated[int | None, typer.Option(help="Which game, if there are several.")] = None,
    depth: Annotated[int, typer.Option(help="The plies to look ahead.")] = 4,
    endgame: Annotated[int, typer.Option(help="The last plies to solve exactly.")] = 6,
    max_nodes: Annotated[
        int, typer.Option(help="The most positions to try for one ply.")
    ] = MAX_NODES,
    way: Annotated[int, typer.Option(help="Which placement, if the words allow several.")] = 1,
    komi: Annotated[float, typer.Option(help="Added to first's final score.")] = 0,
    radius: Annotated[int, typer.Option(help="2 is 19 cells, 3 is 37.")] = 2,
    max_word_length: MaxWordLengthOption = None,
    lexicon: LexiconOption = "sowpods",
    skip_names: SkipNamesOption = False,
    min_neighbours: MinNeighboursOption = 2,
    word_ban: WordBanOption = "both",
    min_word_length: MinWordLengthOption = 3,
    as_json: JsonOption = False,
) -> None:
    """Rebuild a game from its words, and say what each play cost."""
    plays = _chosen(posted_games(_text(words, file)), game)
    search = {"depth": depth, "endgame": endgame, "max_nodes": max_nodes}
    judge = checked(OskiPlayer, {"name": "look-ahead", **search})
    vocabulary, rules = words_and_rules(
        lexicon,
        max_word_length,
        skip_names,
        komi=komi,
        radius=radius,
        min_neighbours=min_neighbours,
        word_ban=word_ban,
        min_word_length=min_word_length,
    )

    try:
        found = review(plays, vocabulary, rules, judge, way)
    except IllegalGameError as fault:
        raise UserError(f"{fault} {fault.rule}".strip()) from fault
    if as_json:
        print_json(_as_json(found, way, komi))
        return
    print_board(found.board, radius)
    if found.comments:
        _print_plies(found)
    print()
    _print_placement(found, way)
    _print_standing(found, komi)


def _text(words: list[str] | None, file: Path | None) -> str:
    if words and file:
        raise UserError("Give the words or --file, but not both.")
    if file:
        return read_text(file, MEGABYTES)
    if words or sys.stdin.isatty():
        return " ".join(words or [])
    if len(piped := sys.stdin.buffer.read(MEGABYTES * 10**6 + 1)) > MEGABYTES * 10**6:
        raise UserError(f"The input is too large; the limit is {MEGABYTES} MB of text.")
    return as_text(piped, "The input")


def _chosen(games: list[list[str]], number: int | None) -> list[str]:
    if number is None and len(games) > 1:
        raise UserError(
            f"There are {len(games):,} games here. Say which with --game 1 to {len(games)}; "
            "or if they are one game, put it on one line."
        )
    if number is not None and not 1 <= number <= len(games):
        raise UserError(f"--game: there is no game {number} of {len(games):,}.")
    return games[(number or 1) - 1]


def _print_plies(found: Review) -> None:
    rows, scores = [], [0, 0]
    for index, (play, _, advice, cost) in enumerate(found.comments):
        scores[index % 2] += len(play.word)
        best = "" if advice.best == play else str(advice.best)
        made = index + 1, SEATS[index % 2], play.word, play.placing, "{}–{}".format(*scores)
        lost = "open" if cost is None else cost
        rows.append((*made, lost, best or "as played", advice.how_known))
    headings = ["ply", "side", "word", "letter", "score", "cost", "best play", "known"]
    print()
    print_rows(headings, rows, ["ply", "score", "cost"])
    first, second = (sum(each.cost or 0 for each in found.comments[seat::2]) for seat in (0, 1))
    print("\nA cost is the lead given up against the best play, as far as the search looked.")
    print(f"In all, first gave up {first} and second {second}.")


def _print_placement(found: Review, way: int) -> None:
    if found.ways == 1:
        print("The plays fit the board in just one way, mirror images aside.")
        return
    print(f"The words fit the board in {found.ways:,} ways, and this is --way {way}. In others:")
    for ply, comment in enumerate(found.comments, 1):
        if comment.others:
            places = " or ".join(Choice(*other, "").placing for other in comment.others)
            print(f"  ply {ply}, {comment.play.word}: {places}")


def _print_standing(found: Review, komi: float) -> None:
    first, second = found.scores[0] + komi, found.scores[1]
    score = score_phrase(found.scores, komi)
    if not (advice := found.next_play):
        print(f"The game is over at {score}: {result_phrase(first - second)}.")
        return
    seat, best = len(found.comments) % 2, advice.best
    reach = horizon(advice.plies, is_exact=advice.is_exact)
    print(f"The score is {score}, and {SEATS[seat]} is to play.")
    print(f"Try {best.word}, with {best.placing}: it is worth {advice.gain:+} {reach}.")
    if advice.is_exact:
        lead = first - second + (-advice.gain if seat else advice.gain)
        print(f"With best play, {result_phrase(lead)}.")


def _play_json(play: Choice) -> dict[str, Any]:
    return play._asdict() | {"cell": play.cell + 1}


def _advice_json(advice: Advice) -> dict[str, Any]:
    basis = "exact" if advice.is_exact else "look-ahead"
    return _play_json(advice.best) | {"value": advice.gain, "plies": advice.plies, "basis": basis}


def _as_json(found: Review, way: int, komi: float) -> dict[str, Any]:
    plies = [
        {"ply": ply, **_play_json(play), "cost": cost, "best": _advice_json(advice)}
        | {"others": [{"cell": cell + 1, "letter": letter} for cell, letter in others]}
        for ply, (play, others, advice, cost) in enumerate(found.comments, 1)
    ]
    return {
        "board": found.board,
        "way": way,
        "ways": found.ways,
        **dict(zip(SEATS, found.scores, strict=False)),
        "komi": komi,
        "plies": plies,
        "next": _advice_json(found.next_play) if found.next_play else None,
    }


def komi_command(results: ResultsOption = Path("results")) -> None:
    """Give the fairest komi at each level of skill, from the results."""

    settings = by_setting(current_results(results))
    if not settings:
        raise UserError(f"No result in {results} has one OSKI player in both seats.")
    setting, levels = next(iter(settings.items()))
    print(f"{setting}\n")
    print_sheet(summary(levels, LITTLE_GOLEM))
    print(f"\n{komi_sentence(levels, LITTLE_GOLEM)}")


def add_commands(app: typer.Typer) -> None:
    oski = typer.Typer(help="The word game OSKI.", no_args_is_help=True, rich_markup_mode=None)
    oski.command()(plays)
    oski.command("review")(review_command)
    oski.command("komi")(komi_command)
    oski.command()(fetch)
    app.add_typer(oski, name="oski")


def play_oski(players: Any = "greedy", *, number: int = 0, **parameters: Any) -> pl.DataFrame:
    """The plays of one game of `oski_selfplay`, after its opener at ply 0."""
    arm = only_arm("oski_selfplay", {"players": players, **parameters})
    numbers = one_game(number)
    contest = cast(OskiSelfplay, arm.parameters).model_copy(update={"sample": numbers.stop})
    tables = contest.play(numbers, arm.files())
    opener = frame([(0, tables["records"]["words"][0].split()[0])], ply=int, word=str)
    plays = tables["plays"].drop("game").unique().sort("ply")
    return pl.concat([opener, plays], how="diagonal")
