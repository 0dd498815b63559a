"""By how much OSKI is won in self-play, laid out as Collins did."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar

import polars as pl

from firstmove.basics.text import counted
from firstmove.games.outcomes import ALL_OUTCOME_EVENTS, OUTCOME_EVENTS
from firstmove.kinds.contest import cut_short
from firstmove.kinds.convergence import SimulationFindings, event_shares
from firstmove.oski.contest import MARGIN_EVENTS, MARGINS, STAGE_EVENTS
from firstmove.oski.experiment import LEAD, OskiFindings, vocabulary_phrase, widest
from firstmove.oski.rules import OskiRules
from firstmove.oski.selfplay import SAMPLE, OskiSelfplay
from firstmove.oski.slurs import is_polite
from firstmove.oski.wordlists import BUILT_IN
from firstmove.present import alt
from firstmove.present.charts import (
    NEUTRAL,
    outcome_colour,
    share_tips,
    top_legend,
    with_percentages,
)
from firstmove.present.claims import claims, published
from firstmove.present.differences import titles
from firstmove.present.figures import Estimate, Mean, Share, share_columns
from firstmove.present.findings import (
    Finding,
    Link,
    deep_notes,
    odds_finding,
)
from firstmove.present.tables import Cell, sheet
from firstmove.study.results import Result, Run, runs

SIDES = ("first", "second")
MEANS = {
    "final": ("First's mean score", "Second's mean score"),
    "halftime": ("First's mean halftime score", "Second's mean halftime score"),
}
KOMI_EVENTS = {*STAGE_EVENTS["final"], *MARGIN_EVENTS["first"], *MARGIN_EVENTS["second"]}
PATHS, PLAYED = "Paths at ply {}", "Games played"


def sections(plies: int) -> dict[str, tuple[str, ...]]:
    """The names of the figures, by the heading that they stand under."""
    return {
        "Games": (PLAYED,),
        "Result": STAGE_EVENTS["final"] + MEANS["final"],
        "Halftime": STAGE_EVENTS["halftime"] + MEANS["halftime"],
        "First's wins, by margin": MARGIN_EVENTS["first"],
        "Second's wins, by margin": MARGIN_EVENTS["second"],
        "Final move": STAGE_EVENTS["last play"],
        "Mean paths available": tuple(PATHS.format(ply + 1) for ply in range(plies)),
    }


@lru_cache(maxsize=32)
def figures(run: Run[OskiSelfplay]) -> dict[str, Estimate]:
    """Every figure that this run measured, by name."""
    found: dict[str, Estimate] = {**event_shares(run)}
    scores = run.table("scores")
    for stage, names in MEANS.items():
        for side, name in zip(SIDES, names, strict=True):
            found[name] = Mean.of(scores.filter(stage=stage).select(side, "games").iter_rows())
    for ply, *sums in run.table("paths").select("ply", "games", "total", "squares").iter_rows():
        found[PATHS.format(ply)] = Mean(*sums)
    return found


def figures_with_komi(run: Run[OskiSelfplay], komi: float) -> dict[str, Estimate]:
    """The same, had first been given this much more. No player's choice depends on the komi."""
    leads = margin_shares(run, "final", komi)["margin", "games"].rows()
    found = {name: figure for name, figure in figures(run).items() if name not in KOMI_EVENTS}
    won = {
        "first": [(lead, games) for lead, games in leads if lead > 0],
        "second": [(-lead, games) for lead, games in leads if lead < 0],
        "draw": [(lead, games) for lead, games in leads if lead == 0],
    }
    for outcome, rows in won.items():
        wins = sum(games for _, games in rows)
        found[OUTCOME_EVENTS[outcome]] = Share(wins, run.parameters.games)
        for band, name in enumerate(MARGIN_EVENTS.get(outcome, ()) if wins else (), 1):
            hits = sum(n for lead, n in rows if min(math.ceil(lead), len(MARGINS)) == band)
            found[name] = Share(hits, wins)
    return found


def stages_sentence(run: Run[OskiSelfplay]) -> str:
    halftime = "At halftime, first leads in {} of games and second in {}."
    return halftime.format(*(figures(run)[name] for name in STAGE_EVENTS["halftime"]))


def mean_lead(run: Run[OskiSelfplay], side: str) -> Mean:
    """A side's mean final lead, before komi."""
    rows = run.table("margins").filter(stage="final").select("margin", "games").iter_rows()
    return Mean.of((margin if side == "first" else -margin, games) for margin, games in rows)


def margin_shares(run: Run[OskiSelfplay], stage: str, komi: float = 0) -> pl.DataFrame:
    """setting, margin (first's lead, with komi at the end), outcome, games, share, low, high.

    `komi` is on top of the run's own. The column `lead` leaves both out.
    """
    margin = pl.col("margin") + (run.parameters.rules.komi + komi if stage == "final" else 0.0)
    ahead = pl.when(margin > 0).then(pl.lit("first")).when(margin < 0).then(pl.lit("second"))
    return (
        run.table("margins")
        .filter(stage=stage)
        .select(
            pl.lit(run.label).alias("setting"),
            margin,
            ahead.otherwise(pl.lit("draw")).alias("outcome"),
            "games",
            **share_columns(pl.col("games"), pl.col("games").sum()),
            lead="margin",
        )
    )


def length_shares(run: Run[OskiSelfplay]) -> pl.DataFrame:
    """ply, length, games, share, low, high; without the games that had ended."""
    shares = share_columns(pl.col("games"), pl.col("games").sum().over("ply"))
    return run.table("word_lengths").with_columns(**shares).filter(pl.col("length") > 0)


def notable_games(run: Run[OskiSelfplay]) -> pl.DataFrame:
    """The games kept for some merit: why, both scores, and the words."""
    reason = pl.col("reason")
    plain = (reason == SAMPLE) | reason.str.starts_with("margin")
    first_chance = reason.str.extract(r"^(\d+)-letter").cast(pl.Int64)
    return (
        run.table("records")
        .filter(pl.col("words").map_elements(is_polite, pl.Boolean))
        .filter(~plain, first_chance.fill_null(99) >= first_chance.max().fill_null(0).clip(0, 9))
        .sort(first_chance, reason)
        .select(
            reason.str.head(1).str.to_uppercase() + reason.str.slice(1), "first", "second", "words"
        )
    )


MOST_OSKI = 2


def oski_setting(run: Run[OskiSelfplay]) -> str:
    """The words, the players, and whatever else is not as usual."""
    setting = run.parameters
    players = "{} against {}".format(*setting.line_up)
    changes = setting.model_dump(
        mode="json", include={"lexicon", "skip_names"}, exclude_defaults=True
    )
    changes |= setting.rules.model_dump(exclude_defaults=True)
    changed = "".join(f", {name.replace('_', ' ')} {value}" for name, value in changes.items())
    return f"{vocabulary_phrase(setting.max_word_length)}, {players}{changed}"


def oski_sentence(run: Run[OskiSelfplay], komi: float = 0) -> str:
    """`komi` is on top of the run's own."""
    found, setting = figures_with_komi(run, komi), run.parameters
    wins = {side: found[ALL_OUTCOME_EVENTS[side]] for side in ("first", "second")}
    total = f" and a komi of {setting.rules.komi + komi:g} in all" * bool(komi)
    ahead, behind = sorted(("second", "first"), key=lambda side: -wins[side].value)
    leader = ahead if mean_lead(run, ahead).value >= 0 else behind
    return (
        f"With {oski_setting(run)}{total}, {ahead} wins {wins[ahead]} of "
        f"{counted(setting.games, 'games')} "
        f"and {behind} wins {wins[behind]}. {leader.title()}'s mean lead is "
        f"{mean_lead(run, leader)} points{', before komi' * bool(setting.rules.komi or komi)}. "
        + cut_short(run)
    ).strip()


def prominence(arms: Sequence[Run[OskiSelfplay]]) -> tuple[bool, int]:
    """To sort experiments by: the deep ones last, and otherwise those with most games first."""
    return arms[0].is_deep, -sum(run.parameters.games for run in arms)


def selfplay_experiments(results: Sequence[Result]) -> list[list[Run[OskiSelfplay]]]:
    """The arms of each, the most prominent first."""
    return sorted(filter(None, (runs([it], OskiSelfplay) for it in results)), key=prominence)


def plays_as_collins(run: Run[Any]) -> bool:
    """Whether an OSKI run has his rules and his word list, whatever the file was called."""
    on_sowpods = run.stored.inputs["lexicon"] == BUILT_IN["sowpods"].sha256
    return on_sowpods and run.parameters.rules == OskiRules()


def setting_of(run: Run[OskiSelfplay]) -> str | None:
    """The run's setting as the data file names it, if Collins could have run it."""
    first, second = run.parameters.players
    if not plays_as_collins(run) or second != "greedy" or not isinstance(first, str):
        return None
    return f"{run.parameters.max_word_length or 'any'} {first}".removesuffix(" greedy")


def collins_games() -> dict[str, int]:
    """How many games Collins played, by setting."""
    tables = published("oski", "collins")["tables"]
    return {
        s: n for table in tables for s, n in zip(table["settings"], table["games"], strict=True)
    }


def printed_game(name: str) -> str:
    """The words of a game in Collins's article."""
    return str(published("oski", "collins")["games"][name])


def _printed() -> dict[tuple[str, ...], str]:
    """His figures, by setting and row."""
    return {claim.ours[1:]: claim.published for claim in claims() if claim.in_table}


def published_paths(found: Sequence[Run[OskiSelfplay]]) -> dict[int, float]:
    """His mean paths by ply, if he counted them in the setting of one of these runs."""
    printed, settings = _printed(), {setting_of(run) for run in found} - {None}
    return {
        ply: float(printed[key])
        for setting in settings
        for ply in range(1, OskiRules().plies + 1)
        if (key := (str(setting), PATHS.format(ply))) in printed
    }


def margin_rows(
    found: Sequence[Run[OskiSelfplay]], komi: float, counts: bool, with_his: bool
) -> Iterator[list[Any]]:
    """`komi` is on top of each run's own. He had none, so it hides those of his that it changes."""
    printed = {k: v for k, v in _printed().items() if not (komi and k[-1] in KOMI_EVENTS)}
    printed |= {(setting, PLAYED): f"{games:,}" for setting, games in collins_games().items()}
    columns: list[tuple[str, dict[str, Any]]] = [
        (
            (with_his and setting_of(it)) or "",
            {PLAYED: it.parameters.games, **figures_with_komi(it, komi)},
        )
        for it in found
    ]

    if any(komis := [it.parameters.rules.komi + komi for it in found]):
        yield [
            "Games",
            "Komi for first; mean scores are before it",
            *(Cell(it, form="g") for it in komis),
        ]

    def cell(figure: Any, his: str) -> Cell:
        if counts and isinstance(figure, Share):
            return Cell(figure.hits, [f"of {figure.trials:,}"], beside=his)
        return Cell(figure or "–", beside=his)

    for heading, names in sections(max(run.parameters.rules.plies for run in found)).items():
        for name in names:
            if any(name in ours for _, ours in columns):
                cells = (cell(ours.get(name), printed.get((it, name), "")) for it, ours in columns)
                yield [heading, name, *cells]


CLICKED = "clicked"  # the name of a chart's selection


def margin_chart(
    table: pl.DataFrame,
    *,
    reach: tuple[float, float],
    counts: bool = False,
    outline: pl.DataFrame | None = None,
    chosen: int | None = None,
) -> "alt.LayerChart":
    """From `margin_shares`. Charts with the same `reach` of margins line up.

    `outline` is another stage's, named by its `setting`. With a `chosen` lead, a click on a column
    selects that column's.
    """
    x = alt.X("left:Q", title="First's lead, in points").axis(tickMinStep=1, grid=False)
    x = x.scale(domain=[reach[0] - 0.5, reach[1] + 0.5], nice=False)
    whole = table["games"].sum() if counts else 1
    y = alt.Y("height:Q", title="Games" if counts else "Share of games")
    y = y.axis(format=",d" if counts else "%", tickCount=4)

    def laid_out(rows: pl.DataFrame, half_width: float) -> alt.Chart:
        heights = {"height": "share", "bottom": "low", "top": "high"}
        return alt.Chart(
            rows.with_columns(
                *((whole * pl.col(source)).alias(name) for name, source in heights.items()),
                left=pl.col("margin") - half_width,
                right=pl.col("margin") + half_width,
            )
        )

    tips = [
        alt.Tooltip("margin:Q", title="Lead"),
        alt.Tooltip("games:Q", title="Games", format=","),
        *share_tips(),
    ]
    table = with_percentages(table)
    base = laid_out(table, 0.42)
    is_small = outline is None and chosen is None
    colour = outcome_colour().legend(None) if is_small else outcome_colour()
    layers = [
        base.mark_rect().encode(
            x=x, x2=alt.X2("right:Q"), y=y, y2=alt.Y2Datum(0), color=colour, tooltip=tips
        ),
        base.mark_rule(color="gray").encode(
            x=alt.X("margin:Q"), y=alt.Y("bottom:Q"), y2=alt.Y2("top:Q")
        ),
    ]
    if outline is not None:
        line = laid_out(outline, 0).mark_line(interpolate="step", strokeWidth=2)
        stroke = alt.Stroke("setting:N", title=None, legend=top_legend()).scale(range=[NEUTRAL])
        layers.append(line.encode(x=x, y=y, stroke=stroke))
    if chosen is None:
        return alt.LayerChart(layer=layers, height=220, title=table["setting"][0])
    columns = laid_out(table, 0.5).encode(x=x, x2=alt.X2("right:Q"))
    shade = columns.transform_filter(alt.datum.lead == chosen).mark_rect(color="gray", opacity=0.18)
    # A whole column takes the click, since a rare margin's bar is too low to hit.
    targets = columns.mark_rect(opacity=0.001, cursor="pointer").encode(tooltip=tips)
    click = alt.selection_point(name=CLICKED, fields=["lead"], toggle=False)
    return alt.layer(shade, *layers, targets.add_params(click))  # type: ignore[return-value]


def word_length_chart(table: pl.DataFrame) -> "alt.Chart":
    """From `length_shares`."""
    shade = alt.Color("share:Q", title="Share of games").scale(scheme="greens").legend(format="%")
    chart: alt.Chart = (
        alt.Chart(with_percentages(table), height=alt.Step(24))
        .mark_rect()
        .encode(
            x=alt.X("ply:O", title="Ply (first has the odd ones)").axis(labelAngle=0),
            y=alt.Y("length:O", title="Letters in the word", sort="descending"),
            color=shade,
            tooltip=[alt.Tooltip("games:Q", title="Games", format=","), *share_tips()],
        )
    )
    return chart


QUESTION = "By how much is OSKI won?"
OUTLINES = {"final": "halftime", "halftime": "final"}
_AT = {"final": "at the end", "halftime": "at halftime", "last play": "on the last words alone"}


def _reach(tables: Sequence[pl.DataFrame]) -> tuple[float, float]:
    seen = pl.concat(tables)["margin"]
    return min(seen), max(seen)


def margins(
    run: Run[OskiSelfplay],
    stage: str = "final",
    komi: float = 0,
    *,
    counts: bool = False,
    chosen: int | None = None,
    against: Run[OskiSelfplay] | None = None,
) -> Finding:
    """With a `chosen` lead, the chart can be clicked. The outline is `against`'s, if given."""
    bars = margin_shares(run, stage, komi)
    outline = None
    if against:
        outline = margin_shares(against, stage, komi).with_columns(
            setting=pl.lit(titles([run, against])[1])
        )
    elif other := OUTLINES.get(stage):
        outline = margin_shares(run, other, komi).with_columns(setting=pl.lit(_AT[other]))
    total = run.parameters.rules.komi + komi
    with_komi = f", after a komi of {total:g}" * (stage == "final" and bool(total))
    reach = _reach([bars] if outline is None else [bars, outline])
    chart = margin_chart(bars, reach=reach, counts=counts, outline=outline, chosen=chosen)
    return Finding(
        QUESTION,
        [
            oski_sentence(run, komi),
            oski_sentence(against, komi) if against else stages_sentence(run),
        ],
        [chart.properties(height=480 if chosen is not None else 320, title="")],
        notes=[
            f"Bars are the lead {_AT[stage]}{with_komi}, with 95% intervals.",
            *deep_notes([run]),
        ],
    )


def collins_table(
    arms: Sequence[Run[OskiSelfplay]],
    komi: float = 0,
    *,
    counts: bool = False,
    published: bool = True,
) -> Finding:
    rows = margin_rows(arms, komi, counts, published)
    note = (
        f"In bold is our estimate, then {'what it is out of' if counts else 'its 95% interval'}. "
        "A margin is a share of that side's wins; half a point counts as the next whole one."
    )
    if published:
        note += " In italics, where he ran the same setting, is Collins's figure from 2010."
        note += " He had no komi, so those that it would change are left out." * bool(komi)
    note = f"{note} {cut_short(*arms)}".strip()
    headings = "Section", "Figure", *(run.label for run in arms)
    shown = sheet(rows, *headings, style="margins named", grouped=True)
    return Finding("What are the figures, setting by setting?", sheet=shown, notes=[note])


def side_by_side(
    arms: Sequence[Run[OskiSelfplay]],
    stage: str = "final",
    komi: float = 0,
    *,
    counts: bool = False,
) -> Finding:
    tables = [margin_shares(run, stage, komi) for run in arms]
    reach = _reach(tables)
    charts = [margin_chart(table, reach=reach, counts=counts) for table in tables]
    note = "Orange: second is ahead. Grey: level. Blue: first is ahead."
    return Finding("How do the settings compare?", charts=charts, notes=[note])


def words(run: Run[OskiSelfplay]) -> Finding:
    lengths = length_shares(run)
    if lengths.is_empty():
        return Finding("How long are the words?", ["No word could be played."])
    longest = max(lengths["length"])
    return Finding(
        "How long are the words?",
        [f"The longest word in {counted(run.parameters.games, 'games')} has {longest} letters."],
        [word_length_chart(lengths)],
        sheet(notable_games(run).rows(), "Why", "First", "Second", "Words"),
    )


class SelfplayFindings(SimulationFindings, OskiFindings[Any]):
    kind, rank = OskiSelfplay, 10
    terms: ClassVar[Mapping[str, str]] = {
        "OSKI": "OSKI is a word game for two: each adds a letter to a board of hexagons, and "
        "scores the length of a word through it.",
        "greedy": "A greedy player always takes a longest word.",
        "rare-letter": "Rare-letter takes a longest word too, by the rarest letter that it can.",
    }

    def of(self, run: Run[OskiSelfplay]) -> list[Finding | None]:
        return [margins(run), collins_table([run]), words(run), *super().of(run)]

    def key_figures(self, run: Run[OskiSelfplay]) -> dict[str, Any]:
        return super().key_figures(run) | {LEAD: mean_lead(run, "second")}

    def leading(self, arms: Sequence[Run[OskiSelfplay]]) -> Run[OskiSelfplay]:
        return widest(arms)

    def links(self, run: Run[OskiSelfplay]) -> list[Link]:
        return [*super().links(run), *OskiFindings.links(self, run)]

    def summary(self, results: Sequence[Result]) -> str:
        if not (found := selfplay_experiments(results)):
            return ""
        wins = self.odds(run := widest(found[0]))
        side = max(SIDES, key=lambda side: float(wins[side].value))
        return f"In OSKI, {side} wins {wins[side]} of games with {oski_setting(run)}."

    def headlines(self, results: Sequence[Result]) -> list[Finding]:
        found = selfplay_experiments(results)[:MOST_OSKI]  # the others have pages of their own
        said = [oski_sentence(widest(arms)) for arms in found]
        finding = odds_finding("Who has the edge in OSKI?", said, [it for a in found for it in a])
        return [finding._replace(link=Link("margins", "See the margins"))]
