"""A user's game among our own: read from what they type, and stored so as to need no file."""

import inspect
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from firstmove.basics.errors import UserError, known_name, suggest
from firstmove.basics.fields import BadKeyError, Model, Whole, key_name
from firstmove.basics.files import digest, locked, read_arrays, write_arrays
from firstmove.basics.locations import cache_folder
from firstmove.basics.sources import source_digest
from firstmove.games import grid
from firstmove.games.base import Rules
from firstmove.games.interface import Engine
from firstmove.games.outcomes import CHANCE_SEAT, GameOverError, has_won, outcomes
from firstmove.games.own.code import (
    Code,
    Coded,
    CodeError,
    admit,
    check_allowed,
    is_code,
    place_of,
    raised,
)
from firstmove.games.own.game import NEEDED_METHODS, Game, defines, parameters_of
from firstmove.games.own.openspiel import OpenSpielGame
from firstmove.games.own.referee import FAULTS, Referee, outcome_of
from firstmove.games.own.settings import NEEDED, Setting, in_words, read_settings
from firstmove.games.own.walk import MAX_PLIES, Trial, Walked, graph_game, try_out, walk
from firstmove.jit.compile import Array

MAX_POSITIONS = 5_000_000
WALKED_AHEAD = 100_000
CACHE_BYTES = 2 * 10**9
WALK_SECONDS = 3_600  # to wait for another job that is making the same graph


def _as_one_text(typed: Any) -> Any:
    return " ".join(map(_as_one_text, typed)) if isinstance(typed, list | tuple) else typed


class Options(Model):
    """The keys that are ours, beside `file` and the game's own parameters."""

    name: str | None = Field(None, max_length=60, description="What tables and pages call it.")
    moves: Annotated[str, BeforeValidator(_as_one_text)] = Field(
        "", description="Moves already made."
    )
    max_positions: Whole = Field(
        MAX_POSITIONS, ge=0, le=50_000_000, description="With more, it is played in Python."
    )
    draw_after: Whole = Field(
        MAX_PLIES, ge=1, le=MAX_PLIES, description="A match calls a game this long a draw."
    )


class About(Model):
    """What its results need said of it, where the file is lacking."""

    title: str
    rules: str
    seats: int
    to_move: int
    openings: tuple[str, ...]
    picture: str


class OwnRules(Coded, Rules):
    game_class: str
    about: About
    moves: tuple[str, ...] = ()
    max_positions: int = MAX_POSITIONS
    draw_after: int = MAX_PLIES

    __hash__ = Coded.__hash__

    def as_typed(self) -> dict[str, Any]:
        typed = {
            key: it for key, it in super().as_typed().items() if key not in ("about", "game_class")
        }
        if self.is_openspiel:
            return {"openspiel": typed.pop("file"), **typed}
        return typed | {"class": self.game_class}

    @property
    def is_at_hand(self) -> bool:
        return self.file in _spiel if self.is_openspiel else super().is_at_hand

    @property
    def is_openspiel(self) -> bool:
        return self.game_class == OpenSpielGame.__name__

    @property
    def path(self) -> Path | None:
        return None if self.is_openspiel else super().path

    def description(self) -> str:
        return self.about.title

    def __str__(self) -> str:
        name = self.name or self.about.title
        return f"{name}, after {' '.join(self.moves)}" if self.moves else name

    def places(self) -> list[grid.Place]:
        return []

    @property
    def seats(self) -> int:
        return self.about.seats

    @property
    def seat_to_move(self) -> int:
        """First, if the game opens with chance."""
        return 0 if self.about.to_move == CHANCE_SEAT else self.about.to_move

    @property
    def ply_limit(self) -> int | None:
        return None  # whether it can go on for ever is known only from its graph

    @property
    def typical_plies(self) -> int:
        return self.trial().plies if self.is_at_hand else 1

    @property
    def is_tiny(self) -> bool:
        return self.trial().positions < 5_000

    @property
    def is_too_large(self) -> bool:
        return self.trial().positions > 2 * self.max_positions

    @property
    def is_too_large_to_solve(self) -> bool:
        return self.trial().merged > 2 * self.max_positions

    def move_names(self) -> list[str]:
        """Those of the opening moves. Later ones are numbered anew in each position."""
        return list(self.about.openings)

    def move_numbers(self) -> list[int]:
        return []  # its referee starts after them

    def _check_not_coordinates(self, typed: object) -> None: ...

    def _without_marks(self) -> "OwnRules":
        return self

    def marks_after(self, moves: Sequence[int] = ()) -> list[str]:
        return []

    def names_of(self, moves: Sequence[int]) -> list[str]:
        referee = self.referee()
        return [referee.name(at, move) for at, _, move in list(referee.along(moves))[:-1]]

    def turns(self, moves: Sequence[int]) -> list[int]:
        return [look.seat for _, look, _ in self.referee().along(moves)]

    def referee(self) -> Referee:
        return _referee(self)

    def trial(self) -> Trial:
        return _trial(self)

    def graph(self) -> Walked | None:
        """None if it has too many positions."""
        return None if self.is_too_large else _graph(self)

    def smallest_graph(self) -> Walked | None:
        """With symmetric positions merged, if the game says which those are."""
        if not defines(self.referee().game, "canonical"):
            return self.graph()
        return None if self.is_too_large_to_solve else _merged_graph(self)

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> Engine:
        if not (walked := self.graph()):
            raise UserError(
                f"{self} has more than {self.max_positions:,} positions, so this is open. "
                "Raise the game's max_positions, or estimate it with a match."
            )
        return walked.game._replace(max_plies=min(walked.game.max_plies, self.draw_after))

    def engine(self, symmetries: Sequence[grid.Symmetry] | None = None) -> Engine:
        return self.compile([])

    def check_can_arise(self) -> None:
        """A small game is walked now, so that any mistake in it shows before a job starts."""
        if self.is_quickly_known:
            self.graph()

    @property
    def is_quickly_known(self) -> bool:
        """Whether it takes only seconds to get its graph, or to tell that there is none."""
        return self.trial().positions <= WALKED_AHEAD or self.is_too_large

    def admit(self, path: Path | None) -> None:
        admit_openspiel(self.file) if self.is_openspiel else super().admit(path)


_spiel: dict[str, OpenSpielGame] = {}  # those that have been admitted


def is_own(typed: object) -> bool:
    if not isinstance(typed, dict):
        return is_code(typed)
    keys = {key_name(key): value for key, value in typed.items()}
    return "file" in keys or "openspiel" in keys or is_code(keys.get("variant"))


def read_own(typed: Any) -> OwnRules:
    typed = typed if isinstance(typed, dict) else {"file": typed}
    if "about" in typed and "source" in typed:  # as it is stored
        return OwnRules.model_validate(typed)
    keys = {key_name(key): key for key in typed}
    ours = [*[key for key in ("openspiel", "file", "variant") if key in keys][:1], "class"]
    named, chosen = (typed.get(keys.get(key)) for key in ours)
    rest = {key: value for key, value in typed.items() if key_name(key) not in ours}
    options = Options.model_validate(
        {k: rest.pop(k) for k in list(rest) if key_name(k) in Options.model_fields}
    )
    if ours[0] == "openspiel":
        check_allowed("openspiel")
        read_settings({}, rest, "Outside its brackets, an OpenSpiel game")
        game: Game = admit_openspiel(title := "".join(str(named).split()))
        code, settings = Code(title, f"open_spiel {version('open_spiel')}"), dict[str, Any]()
    else:
        game, settings, title = _described(code := admit(named), chosen, rest)
    referee = Referee(game)
    moves = _play_on(referee, options.moves)
    look, text = referee.look(referee.start), game.__doc__ or ""
    openings = tuple(referee.name(referee.start, move) for move in look.moves)
    if len(set(openings)) < len(openings) or any(" object at 0x" in name for name in openings):
        referee.fault("moves", "each move needs a name of its own, from str(move).", referee.start)
    about = About(
        title=title,
        rules=inspect.cleandoc(text),
        seats=referee.seats,
        to_move=look.seat,
        openings=openings,
        picture=referee.show(referee.start) if defines(game, "show") else "",
    )
    return OwnRules(
        file=code.name,
        source=code.digest,
        game_class=type(game).__name__,
        settings=settings,
        about=about,
        **options.model_dump() | {"moves": moves},
    )


def admit_openspiel(name: str) -> OpenSpielGame:
    return _spiel.get(name) or _spiel.setdefault(name, OpenSpielGame(name))


def _class_in(code: Code, chosen: object) -> type[Game]:
    loaded = code.load()
    if not code.path:
        found = loaded if isinstance(loaded, type) else type(loaded)
        if not issubclass(found, Game):
            raise CodeError(f"{code.name} is not a game. Derive its class from firstmove.Game.")
        return found
    games = {
        it.__name__: it
        for it in vars(loaded).values()
        if isinstance(it, type) and issubclass(it, Game) and it is not Game
    }
    if not games:
        raise CodeError(f"{code.name} has no game. Write one as `class Mine(firstmove.Game):`.")
    if chosen is not None:
        if (name := known_name(str(chosen), games)) is None:
            raise BadKeyError(
                "class", f"{code.name} has no game '{chosen}'. {suggest(str(chosen), games)}"
            )
        return games[name]
    own = [it for it in games.values() if it.__module__ == loaded.__name__] or [*games.values()]
    whole = [it for it in own if not _lacking(it)] or own[:1]
    if whole[1:]:
        names = ", ".join(it.__name__ for it in whole)
        raise BadKeyError(
            "class", f"{code.name} has several games. Add this key, with one of: {names}."
        )
    return whole[0]


def _lacking(game: type[Game]) -> list[str]:
    own = {name: getattr(game, name) for name in NEEDED_METHODS}
    return [name for name, it in own.items() if it is getattr(Game, name) or not callable(it)]


def _described(
    code: Code, chosen: object, typed: dict[str, Any]
) -> tuple[Game, dict[str, Any], str]:
    """The game, all of its parameters as JSON, and a name that shows those that were changed."""
    game_class = _class_in(code, chosen)
    name = game_class.__name__
    if lacking := _lacking(game_class):
        methods = filter(inspect.isfunction, vars(game_class).values())
        place = next(map(place_of, methods), code.name)
        raise CodeError(f"{place}: {name} needs the method {' and the method '.join(lacking)}.")
    game = _made(code, game_class, typed)
    known = parameters_of(game_class)
    if clash := next(
        (key for key in known if key_name(key) in (*Options.model_fields, "file")), None
    ):
        raise CodeError(f"{code.name}: {name}'s parameter '{clash}' is a key of ours. Rename it.")
    settings = {key: it.written(key, getattr(game, key)) for key, it in known.items()}
    changed = {key: settings[key] for key, it in known.items() if getattr(game, key) != it.default}
    return game, settings, f"{name} ({in_words(changed)})" if changed else name


def _made(code: Code, game_class: type[Game], typed: dict[str, Any]) -> Game:
    try:
        known = parameters_of(game_class)
        if isinstance(given := code.given, Game):
            own = {key: getattr(given, key) for key in known}
            known = {key: it._replace(default=own[key]) for key, it in known.items()}
            changes = _changes(known, typed, game_class.__name__)
            return game_class(**own | changes) if changes else given
        return game_class(**_changes(known, typed, game_class.__name__))
    except BadKeyError:
        raise
    except FAULTS as error:
        raise CodeError(raised(error, code.name)) from error


def _changes(known: dict[str, Setting], typed: dict[str, Any], owner: str) -> dict[str, Any]:
    """A default is left as the user wrote it, which its JSON might not restore."""

    def is_default(key: str) -> bool:
        it = known.get(key)
        return bool(it and it.default is not NEEDED and typed[key] == it.written(key, it.default))

    return read_settings(known, {key: typed[key] for key in typed if not is_default(key)}, owner)


def _words(text: str, marks: str) -> list[str]:
    return re.sub(f"[{marks}]", " ", text).split()


def _play_on(referee: Referee, text: str) -> tuple[str, ...]:
    """Move its start past these moves, and give their names. Brackets and case may be left out."""
    made: list[str] = []
    words = _words(text, ',"')
    while (look := referee.look(referee.start)).scores is None and words:
        moves = {referee.name(referee.start, move): move for move in look.moves}
        if not (fitting := _fitting(list(moves), words)):
            advice = f"Choose from: {', '.join(list(moves)[:20])}{', ...' * (len(moves) > 20)}."
            message = f"move {len(made) + 1}, '{' '.join(words[:4])}', is not legal at that point."
            raise BadKeyError("moves", f"{message} {advice}")
        if fitting[1:]:
            raise BadKeyError("moves", f"move {len(made) + 1} could be {' or '.join(fitting)}.")
        made += fitting
        words = words[len(_words(fitting[0], ',"')) :]
        referee.start = referee.play(referee.start, moves[fitting[0]])
    if look.scores is None:
        return tuple(made)
    if not made:
        referee.fault(
            "scores", "the game is over before it starts. Give None until the end.", referee.start
        )
    outcome = outcome_of(look.scores)
    ending = "it is a draw" if outcome == referee.seats else has_won(outcome)
    said = f"the game is over at move {len(made)}, '{made[-1]}': {ending}."
    if words:
        raise BadKeyError("moves", f"{said} No move can follow.")
    raise GameOverError(said, outcomes(referee.seats)[outcome])


def _fitting(names: list[str], words: list[str]) -> list[str]:
    """The names that these words start with: exactly if any do, and the longest of those."""

    def loose(word: str) -> str:
        return word.strip("()[]'").casefold()

    for form in (str, loose):
        sizes = {name: len(_words(name, ',"')) for name in names}
        found = [
            name
            for name, size in sizes.items()
            if list(map(form, _words(name, ',"'))) == list(map(form, words[:size]))
        ]
        if found:
            return [name for name in found if sizes[name] == max(map(sizes.__getitem__, found))]
    return []


@lru_cache(maxsize=16)
def _referee(rules: OwnRules) -> Referee:
    if rules.is_openspiel and rules.is_at_hand:
        referee = Referee(_spiel[rules.file])
    else:
        referee = Referee(
            _made(rules.code, _class_in(rules.code, rules.game_class), rules.settings)
        )
    _play_on(referee, " ".join(rules.moves))
    return referee


def _kept(rules: OwnRules, what: str, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """Made once for all jobs and runs. The oldest give way, since every edit makes a new one."""
    rules.referee()  # a cache is no way round the need to be admitted
    if rules.file.startswith("<"):
        return make()
    key = digest(
        rules.model_dump(mode="json", exclude={"name", "file", "draw_after"}),
        source_digest(__name__),
    )
    file = (folder := cache_folder("graphs")) / f"{key}-{what}.npy"
    if not (arrays := read_arrays(file)):
        with locked(folder / f"{key[0]}.lock", WALK_SECONDS):
            if not (arrays := read_arrays(file)):
                arrays = make()
                with suppress(OSError):
                    _make_room(folder)
                    write_arrays(file, arrays)
    return arrays


def _make_room(folder: Path) -> None:
    room, files = CACHE_BYTES, {file: file.stat() for file in folder.glob("*.npy")}
    for file in sorted(files, key=lambda it: -files[it].st_mtime):
        if (room := room - files[file].st_size) < 0:
            file.unlink()


@lru_cache(maxsize=1_024)
def _trial(rules: OwnRules) -> Trial:
    kept = _kept(rules, "trial", lambda: {"it": np.array(try_out(rules.referee()))})
    return Trial(*kept["it"].tolist())


@lru_cache(maxsize=2)
def _graph(rules: OwnRules) -> Walked | None:
    def make() -> dict[str, Array]:
        found = walk(rules.referee(), rules.max_positions, {})
        return found or {"too_large": np.ones(1)}

    arrays = _kept(rules, "graph", make)
    return None if "too_large" in arrays else Walked(graph_game(arrays))


@lru_cache(maxsize=1)
def _merged_graph(rules: OwnRules) -> Walked | None:
    referee, index = rules.referee(), dict[Any, int]()
    arrays = walk(referee, rules.max_positions, index, referee.key)
    return Walked(graph_game(arrays), index) if arrays else None
