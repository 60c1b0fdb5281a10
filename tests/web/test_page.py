"""The page, in Chromium at a phone's size. DICTATION_SCREENSHOTS names a folder for pictures."""

import os
import shutil
import socket
import threading
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from dictation.web import room as rooms
from dictation.web.networks import THIS_COMPUTER
from dictation.web.room import Room
from tests.web.conftest import said

expect.set_options(timeout=60_000)

_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 360, "height": 640}, is_mobile=True) as context:
        opened, errors, hosts = context.new_page(), [], set()
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        yield opened
    assert (errors, hosts) == ([], {"127.0.0.1"})


def shoot(page, name, **options):
    if folder := os.environ.get("DICTATION_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), **options)


def open_at(page, address):
    page.goto(address)
    expect(page.locator("#status")).to_have_text("Live")
    return page.locator("#lines p")


def style(locator, name):
    return locator.evaluate(f"element => getComputedStyle(element).{name}")


class Link:
    """A relay between the page and the room, which can be cut like a radio link."""

    def __init__(self, room):
        self.is_up = True
        self._room, self._ends = urlsplit(room.address), []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}{self._room.path}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_up = False
        while self._ends:
            with suppress(OSError), self._ends.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._ends.append(self._listener)
        self.cut()

    def _accept(self):
        with suppress(OSError):
            for _ in range(1000):
                near = self._listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", self._room.port))
                self._ends += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._copy, args=pair, daemon=True).start()
                if not self.is_up:
                    self.cut()

    def _copy(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.is_up:
                    target.sendall(data)
            target.shutdown(socket.SHUT_WR)


def test_words_speakers_directions_and_markup(page, room):
    room.show(said("Welcome to Dr Niamh O'Sullivan's lecture.", speaker="Niamh"))
    lines = open_at(page, room.address)
    markup = "<script>alert(1)</script> <img src=x>"
    room.show(said(markup, speaker="<b>Eve</b>"))
    room.show(said("Linux هو نظام تشغيل حر ومفتوح المصدر.", speaker="Speaker 3", language="ar"))
    room.show(said("It was the best of crimes", 4, speaker="Niamh"))
    expect(page.locator(".unsettled")).to_have_text("of crimes")
    expect(page.locator(".speaker")).to_have_text(["Niamh", "<b>Eve</b>", "Speaker 3", "Niamh"])
    expect(page.locator(".settled").nth(1)).to_have_text(markup)
    assert page.locator("body :is(script, img, b)").count() == 0
    assert [style(each, "direction") for each in lines.all()] == ["ltr", "ltr", "rtl", "ltr"]
    assert page.locator("[lang=ar] .settled").count() == 1
    looks = set()
    for colours in ("Light", "Dark", "Contrast"):
        page.get_by_label("Colours").select_option(label=colours)
        looks.add(style(page.locator("body"), "backgroundColor"))
        assert style(page.locator(".unsettled"), "color") != style(lines.last, "color")
        shoot(page, colours)
    assert len(looks) == 3
    room.show(said("It was the best of times.", speaker="Niamh"))
    # A screen reader is told of no guess, of nothing twice, and not of what came before it.
    expect(page.get_by_role("log").locator("p")).to_have_text(
        [
            f"<b>Eve</b>: {markup}",
            "Speaker 3: Linux هو نظام تشغيل حر ومفتوح المصدر.",
            "Niamh: It was the best of times.",
        ]
    )
    for _ in range(5):
        page.get_by_role("button", name="Larger text").click()
    page.reload()
    assert style(lines.first, "fontSize") == "64px"
    expect(page.get_by_label("Colours")).to_have_value("contrast")
    assert page.locator("main").evaluate("main => main.scrollWidth") <= 360
    shoot(page, "largest")


def test_scrolling_back_holds_until_the_jump_to_live(page, room):
    for number in range(250):
        room.show(said(f"This is sentence {number} of the talk."))
    lines, jump = open_at(page, room.address), page.get_by_role("button", name="Jump to live")
    expect(lines.nth(249)).to_be_in_viewport()
    page.get_by_role("button", name="Smaller text").click()
    expect(jump).to_be_hidden()
    page.locator("main").press("Home")
    expect(lines.first).to_be_in_viewport(ratio=1)
    room.show(said("News."))
    expect(lines).to_have_count(251)
    expect(lines.first).to_be_in_viewport()
    shoot(page, "scrolled-back")
    jump.click()
    room.show(said("More news."))
    expect(lines.nth(251)).to_be_in_viewport()
    expect(jump).to_be_hidden()


def test_it_catches_up_after_a_lost_link_or_a_locked_phone(page, room, monkeypatch):
    with closing(Link(room)) as link:
        lines = open_at(page, link.address)
        room.show(said("One two free", 2))
        expect(lines).to_have_text(["One two free"])
        link.cut()
        expect(page.locator("#status")).to_have_text("Reconnecting…")
        shoot(page, "reconnecting")
        for event in (said("One two three."), said("Four."), said("Noise", 0)):
            room.show(event)
        link.is_up = True
        expect(lines).to_have_text(["One two three.", "Four.", "Noise"])
        link.is_up = False  # what is sent is lost, and the page is not told
        for event in (said("", 0), said("Five.")):
            room.show(event)
        page.wait_for_timeout(300)
        link.is_up = True
        monkeypatch.setattr(rooms, "STREAM_S", 0.2)
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(lines).to_have_text(["One two three.", "Four.", "Five."])
        page.wait_for_timeout(400)
        room.show(said("Six."))
        expect(lines).to_have_text(["One two three.", "Four.", "Five.", "Six."])


def test_saving_is_the_hosts_choice_and_the_text_outlasts_the_talk(page):
    with closing(Room(THIS_COMPUTER, 0)) as room:
        lines, save = open_at(page, room.address), page.get_by_role("button", name="Save")
        shoot(page, "waiting")
        expect(save).to_be_hidden()
        room.may_save = True
        room.show(said("Grüße.", speaker="Zoë"))
        room.show(said("Good night."))
    expect(page.locator("#status")).to_have_text("Ended")
    expect(lines).to_have_count(2)
    with page.expect_download() as download:
        save.click()
    assert download.value.path().read_text("utf-8") == "Zoë: Grüße.\nGood night.\n"
    shoot(page, "ended")


def test_for_obs_it_shows_the_last_lines_on_nothing(page, room):
    page.set_viewport_size({"width": 1280, "height": 720})
    for number in range(9):
        room.show(said(f"This is sentence {number}.", speaker=f"Speaker {number // 4 + 1}"))
    room.show(said("And this one is not over", 3, speaker="Speaker 3"))
    lines = open_at(page, room.obs_address)
    expect(lines.nth(9)).to_be_in_viewport(ratio=0.9)
    expect(lines.nth(5)).not_to_be_in_viewport()
    expect(page.locator("header")).to_be_hidden()
    for part in ("html", "body", "main"):
        assert style(page.locator(part), "backgroundColor") == "rgba(0, 0, 0, 0)"
    shoot(page, "obs", omit_background=True)
