"""The page in headless Chromium, as a teacher uses it."""

import io
import os
import shutil

import openpyxl
import pytest
from pypdf import PdfReader

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    # Chromium will not start as root with its sandbox on. Playwright passes --no-sandbox unless told otherwise.
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, chromium_sandbox=not is_root, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser, client):
    """Fails its test if a script throws, or if anything is asked of another address."""
    page = browser.new_page(locale="en-US", viewport={"width": 1000, "height": 600})
    page.set_default_timeout(60_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: client.address in request.url or faults.append(request.url))
    page.goto(client.address)
    expect(page.get_by_label("Common Core standard")).to_have_value("3.OA.A.3")
    page.evaluate("document.getElementById('seed').value = 1")
    yield page
    page.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name).click()
    page.wait_for_selector("body:not(.busy)")


def tab_to(page, name, key="Tab"):
    for _ in range(80):
        page.keyboard.press(key)
        label = page.evaluate("(e = document.activeElement).ariaLabel ?? (e.labels?.[0] ?? e).textContent")
        if label.strip() == name:
            return
    pytest.fail(f"The keyboard never reaches {name}.")


def pdf_pages(page, action):
    with page.expect_download() as download:
        action()
    assert download.value.suggested_filename.endswith(".pdf")
    return [squeezed(each.extract_text()) for each in PdfReader(download.value.path()).pages]


def squeezed(text):
    return "".join(text.split())


def stories(page):
    return page.locator(".story").all_text_contents()


def test_by_keyboard_alone_from_a_topic_to_a_pdf_and_its_key_with_number_seven_swapped(page):
    keys = page.keyboard
    tab_to(page, "Topic")
    keys.type("dinosaurs")
    tab_to(page, "Make problems")
    keys.press("Enter")
    expect(page.locator("#status")).to_have_text("10 verified problems.")
    before = stories(page)

    tab_to(page, "Replace problem 7")
    keys.press("Enter")
    expect(page.locator("#status")).to_have_text("Replaced problem 7.")
    expect(page.get_by_role("button", name="Replace problem 7")).to_be_focused()
    assert [number for number, text in enumerate(stories(page), 1) if text != before[number - 1]] == [7]

    tab_to(page, "Download problems", "Shift+Tab")
    [sheet] = pdf_pages(page, lambda: keys.press("Enter"))
    assert all(squeezed(text) in sheet for text in stories(page))
    tab_to(page, "Answer key")
    key = "".join(pdf_pages(page, lambda: keys.press("Enter")))
    assert all(squeezed(answer) in key for answer in page.locator(".key").all_text_contents())

    tab_to(page, "Undo", "Shift+Tab")
    keys.press("Enter")
    assert stories(page) == before
    expect(page.get_by_text("changed since you downloaded")).to_be_visible()


def test_an_excel_roster_becomes_a_class_set_on_a_narrow_screen(page):
    page.set_viewport_size({"width": 320, "height": 600})
    rows = [
        ("Zoë", "Minecraft", "she/her", "support"),
        ("Nguyễn", "Fortnite", "they/them", "challenge"),
        ("Maya", "", "", ""),
        ("Maya", "<i>guns</i>", "", "core"),
    ]
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("Room 12",), (), ("Name", "Interests", "Pronouns", "Level"), *rows]:
        book.active.append(row)
    book.save(file)
    page.get_by_label("Grade").select_option("2")
    page.get_by_label("Each pupil").check()
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a roster")
    chooser.value.set_files({"name": "class.xlsx", "mimeType": "", "buffer": file.getvalue()})
    expect(page.get_by_text("4 pupils in class.xlsx.")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320

    press(page, "Make problems")
    expect(page.locator("#status")).to_have_text("20 verified problems for 4 pupils.")
    expect(page.locator("#notes")).to_contain_text("guns")
    expect(page.locator("#notes")).to_be_in_viewport()
    assert page.locator("i").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    before = stories(page)
    press(page, "Replace problem 2 for Maya (sheet 4)")
    assert [index for index, text in enumerate(stories(page)) if text != before[index]] == [16]

    sheets = pdf_pages(page, lambda: press(page, "Download problems"))
    assert len(sheets) == 4
    assert all(squeezed(text) in sheets[index // 5] for index, text in enumerate(stories(page)))
    assert not any(level in sheet for sheet in sheets for level in ("support", "challenge"))


def test_an_edit_is_checked_and_outlives_a_reload_and_a_saved_file(page, tmp_path):
    page.get_by_label("An equation").check()
    page.get_by_label("Equation", exact=True).fill("x = 9 - 4")
    page.get_by_label("Problems on a sheet").fill("2")
    press(page, "Make problems")
    row = page.locator(".problem").nth(1)

    def save(text):
        page.get_by_label("Text of problem 2").clear()
        page.keyboard.type(text[:3])
        page.keyboard.insert_text(text[3:])
        tab_to(page, "Check and save")
        page.keyboard.press("Enter")

    press(page, "Edit problem 2")
    save("Ana has 9 pears. She blorps a few. How many are left?")
    expect(row).to_contain_text("Not understood")
    save("Ana has 9 pears. She gets 4 more. How many does she have now?")
    expect(row).to_contain_text("The story gives 9 + 4 = 13, but")
    press(page, "Save it as x = 9 + 4")
    press(page, "Edit problem 2")
    save(text := "Ana has 4 pears. She gets 2 more. How many does she have now?")
    expect(row).to_contain_text("The key is now 6 pears, not 13 pears")

    page.reload()
    expect(row).to_contain_text(f"{text}Answer: 6 pears")
    with page.expect_download() as download:
        press(page, "Save this set")
    download.value.save_as(tmp_path / "pears.set.json")
    press(page, "Make problems")
    assert text not in stories(page)
    page.locator("#open-file").set_input_files(tmp_path / "pears.set.json")
    expect(row).to_contain_text(text)


def test_problems_show_as_they_arrive_and_a_stop_or_a_refusal_loses_nothing(page, client):
    page.get_by_label("Problems on a sheet").fill("2")
    press(page, "Make problems")
    before = stories(page)

    client.writer.hold_after = client.writer.batches + 1
    page.get_by_label("Problems on a sheet").fill("200")
    page.get_by_role("button", name="Make problems").click()
    expect(page.locator("#status")).to_contain_text("of 200 problems so far")
    assert len(stories(page)) > 0
    press(page, "Stop")
    assert stories(page) == before

    client.writer.release.set()
    page.get_by_label("Topic").fill("guns")
    press(page, "Make problems")
    expect(page.locator("#make-error")).to_contain_text("not a topic for children")
    assert stories(page) == before


def test_multiple_choice_shows_the_letters_of_the_printed_key(page):
    page.get_by_label("Problems on a sheet").fill("3")
    page.get_by_text("More options").click()
    page.get_by_label("Answers").select_option("4")
    press(page, "Make problems")
    press(page, "Replace problem 1")
    key = "".join(pdf_pages(page, lambda: press(page, "Answer key")))
    expect(page.locator(".options li")).to_have_count(12)
    for row in page.locator(".problem").all():
        letter, answer = row.locator(".key").text_content().split(", ")
        assert row.locator(".options li").all_text_contents()["ABCD".index(letter)] == answer.split()[0]
        assert squeezed(f"{letter}: {answer}") in key


def test_a_pasted_problem_is_checked(page):
    page.get_by_role("link", name="Check a problem").click()
    page.get_by_label("Word problem").fill("Ana has 8 pears. She eats 3. How many are left?")
    press(page, "Check")
    expect(page.locator("#verdict .answer")).to_have_text("5 pears")
    page.get_by_label("Equation (optional)").fill("x = 8 + 3")
    expect(page.locator("#verdict")).to_be_empty()
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_contain_text("does not fit the equation")


def test_the_page_says_how_to_import_and_asks_before_a_change_is_lost(page):
    def asks():
        return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    page.locator("#n").fill("1")
    press(page, "Make problems")
    assert not asks()
    press(page, "Replace problem 1")
    assert asks()
    page.locator("#format").select_option("canvas")
    expect(page.locator("#advice")).to_contain_text("Import Course Content")
    press(page, "Download problems")
    assert not asks()
