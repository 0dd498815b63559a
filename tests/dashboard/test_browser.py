"""The main journeys, in Chromium. They share one server, so they are one test."""

import io
import os
import re
import shutil
from urllib.parse import parse_qs, urlparse

import polars as pl
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import NO_BROWSER, browsing, chromium, new_page, options_of, serving
from firstmove.present.report import report_page
from firstmove.study.results import Results

expect.set_options(timeout=120_000)  # a page may be compiling


def answer(page):
    return expect(page.locator(".answer").first)


def go_to(page, section, title):
    page.get_by_test_id("stTopNavSection").filter(has_text=re.compile(f"^{section}")).first.click()
    page.get_by_text(title).click()


def download(page, form, number=0):
    with page.expect_download() as started:
        page.get_by_role("button", name=form).nth(number).click()
    return started.value.path().read_bytes()


def from_a_margin_to_its_game(page, site):
    page.goto(f"{site}/margins?sweep.max_word_length=7")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_text("With a komi of 0.5")).to_be_visible()
    assert parse_qs(urlparse(page.url).query) == {"komi": ["0.5"], "sweep.max_word_length": ["7"]}

    table = pl.read_csv(download(page, "CSV")).filter(Figure="Draw")
    assert table["words of any length"].item() == "0.00%"
    assert pl.read_parquet(io.BytesIO(download(page, "Parquet"))).columns == table.columns
    assert b"First's lead, in points" in download(page, "SVG")
    assert download(page, "PNG").startswith(b"\x89PNG")

    page.get_by_test_id("stVegaLiteChart").first.locator(".role-mark path").last.click()
    expect(page.get_by_text(re.compile(r"margin \+\d\. It ends"))).to_be_visible()
    (lead,) = parse_qs(urlparse(page.url).query)["lead"]
    page.get_by_role("link", name="Step through this game").click()
    answer(page).to_contain_text(f"first wins by {int(lead)}. At ply 16")
    expect(page.get_by_role("combobox", name="Max word length")).to_have_value("7")
    page.get_by_role("button", name="Back").click()
    answer(page).to_contain_text("At ply 15")
    page.reload()
    answer(page).to_contain_text(f"first wins by {int(lead)}. At ply 15")


def playing_oski(page, site):
    page.goto(f"{site}/play_oski?game=SAW")
    page.get_by_role("textbox").fill("wasp")
    page.get_by_role("textbox").press("Enter")
    page.get_by_role("button", name="Cell 5").click()
    answer(page).to_contain_text("At ply 2, second puts")
    expect(page.get_by_role("textbox")).to_be_empty()
    page.get_by_role("link", name="Review this game").click()
    expect(page.get_by_text("first gave up")).to_be_visible()


def losing_to_the_perfect_player(page, _):
    go_to(page, "Play", "Explore a game")
    page.get_by_role("radio", name="Second").click()
    answer(page).to_contain_text("Second is to move")
    page.locator("button.tile.first").first.click()
    answer(page).to_contain_text("first wins in")
    page.go_back()
    answer(page).to_contain_text("it is a draw")
    options_of(page, "Game").get_by_text("misere", exact=True).click()
    expect(page.get_by_text("Moves so far: 5.")).to_be_visible()


def from_a_claim_to_its_result(page, site):
    page.goto(f"{site}/claims?source=Collins&find=second wins (7 letters)")
    page.get_by_role("link", name="oski_vocabulary").first.click()
    answer(page).to_contain_text("With words to 7 letters")


def on_a_phone(page, site):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{site}/challenge?challenge=Make Fatty against a pairing")
    page.get_by_role("button", name="28", exact=True).press("Enter")
    answer(page).to_contain_text("45 are still open")
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_main_journeys(tmp_path, small_folder, sowpods_file):
    if not chromium():
        assert not os.environ.get("CI"), NO_BROWSER
        pytest.skip(f"the browser's journeys were NOT run: {NO_BROWSER}")
    results = tmp_path / "results"
    for name in ("oski_vocabulary", "animals"):
        shutil.copytree(small_folder / name, results / name)
    with serving(results) as (site, _), browsing() as browser:
        page, hosts, faults = new_page(browser), set(), []
        page.on("request", lambda request: hosts.add(urlparse(request.url).hostname))
        page.on("pageerror", faults.append)
        for journey in (
            from_a_margin_to_its_game,
            playing_oski,
            losing_to_the_perfect_player,
            from_a_claim_to_its_result,
            on_a_phone,
        ):
            journey(page, site)

        page.goto(f"{site}/random_play")
        expect(page.get_by_text("This page needs an experiment")).to_be_visible()
        shutil.copytree(small_folder / "random_play_exact", results / "finished")
        answer(page).to_contain_text("737/1260")

        (tmp_path / "report.html").write_text(
            report_page([Results(results).open("finished")]), "utf-8"
        )
        page.goto((tmp_path / "report.html").as_uri())
        assert page.locator("img").evaluate_all("all => all.map(it => it.naturalWidth > 0)")[0]

        assert hosts - {None} == {"127.0.0.1"} and not faults


def test_the_server_listens_on_loopback_only(tmp_path):
    with serving(tmp_path) as (_, server):
        sockets = psutil.Process(server).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
