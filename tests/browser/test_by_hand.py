import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from driving import (
    at_step,
    button,
    choose,
    download,
    in_address,
    jump,
    share,
    throttle,
    type_in,
    typeset,
)
from plain import on_paper

LINES, CURRENT = ".working tbody tr", ".working [aria-current]"


def enter(page, text, box="A row a line"):
    page.get_by_role("textbox", name=box).fill(text)
    page.get_by_role("textbox", name=box).blur()


def says(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text)


def test_an_exercise_is_typed_worked_shared_and_taken_away(visit, tmp_path):
    page = visit("/by-hand")
    says(page, "(9 epochs) and 18 updates, (w₁, w₂, b) = (3, 2, −4)")
    button(page, "OR").click()
    button(page, "XOR").dblclick()
    says(page, "XOR: the weights repeat every 4 steps, so it will never stop.")

    enter(page, "1\t0\t2\t+1\n0\t<b>l</b>\t1\t-1\n2\t1\t0\t+1\n1\t2\t1\t-1")
    says(page, 'Row 2, x₂: "<b>l</b>" is not a number')
    box = page.get_by_role("textbox", name="A row a line")
    assert len(box.input_value().split()) == 16
    kept = box.input_value()
    enter(page, "1 " * 6000)
    expect(page.get_by_test_id("stSidebar").get_by_text("at most 5,000 characters")).to_be_visible()
    assert len(box.input_value()) == 12_000
    enter(page, kept.replace("<b>l</b>", "1"))
    type_in(page, "η", "0.5")
    enter(page, "0, 1, -1, 0", "Starting weights")
    says(page, "4 updates, (w₁, w₂, w₃, b) = (0.5, −0.5, 0, 0)")

    page.locator(LINES).nth(4).click()
    at_step(page, 4)
    expect(page.locator(CURRENT)).to_contain_text("(0, −0.5, −1, −0.5)")
    expect(page.locator(".caption").first).to_contain_text("Row 4 ")
    other = visit(share(page))
    expect(other.locator(CURRENT)).to_contain_text("(0, −0.5, −1, −0.5)")

    other.get_by_test_id("stPopoverButton").filter(has_text="Download").click()
    assert pd.read_csv(download(other, "Working (CSV)"))["w3"][3] == -1
    assert r"\begin{longtable}" in download(other, "Working (LaTeX)").read_text()
    files = {name: tmp_path / f"{name}.html" for name in ("Worksheet", "Charts")}
    for name, file in files.items():
        file.write_bytes(download(other, name).read_bytes())
    expect(visit(files["Charts"].as_uri()).locator(".caption").first).to_contain_text("Row 4 ")
    sheet = visit(files["Worksheet"].as_uri(), "table")
    assert "−0.5" not in sheet.locator(".blank").inner_text()
    assert "(0.5, −0.5, 0, 0)" in sheet.locator(".answers").inner_text()
    assert len(re.findall(rb"/Type /Page\b", sheet.pdf())) == 2

    button(page, "AND").click()  # whose weights are fewer
    says(page, "(w₁, w₂, b) = (1.5, 1, −2)")


def test_a_question_is_set_projected_and_typed_on_a_phone(visit):
    page = visit("/by-hand?bias=first&weights=-0.1_0.2_0.3&step=2")
    before = page.locator(".arithmetic mtable").first.locator("mn")
    expect(before).to_have_text(["−0.1", "0.2", "0.3"])
    for bias, kept in ("None", "0.2_0.3&"), ("b, last", "0.2_0.3_-0.1&"):
        choose(page, "Bias", bias)
        in_address(page, f"weights={kept}")
    enter(page, "+1: (1, 1)\n-1: (2, -1)")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("2 rows of 2 features, label first")
    expect(page.get_by_role("textbox", name="A row a")).to_have_value("+1: (1, 1)\n-1: (2, -1)")
    page.get_by_text("Hide the answer").click()
    expect(page.locator(".player")).to_have_count(0)

    slide = visit(share(page).replace("present=0", "present=1"), ".given", 1280, 720)
    assert "converged" not in slide.inner_text("body")
    button(slide, "Show the working").click()
    for part in (".st-key-conventions", ".working", ".boundary"):
        expect(slide.locator(part)).to_be_in_viewport(ratio=0.95)
    slide.locator(LINES).nth(1).click()
    at_step(slide, 1)

    phone = visit("/by-hand?table=1_O_1", "[data-testid=stAlert]", 390)
    enter(phone, "1 0 1\n0 1 0", "Each row's features")
    says(phone, "gets 2/2 right")


def test_three_classes_are_worked_jointly(visit):
    page = visit("/by-hand")
    enter(page, "1 2 A\n2 -1 B\n-1 -1 C\n1 1 ?")
    says(page, "class A: (−1, 2, −2), class B: (2, −1, 1), class C: (−1, −1, 1). It has converged.")
    expect(page.get_by_role("combobox", name="A score of 0")).to_have_count(0)
    expect(page.locator(".score")).to_have_text("3/3 right, converged")  # row 1 wins by a tie
    page.locator(LINES).nth(2).dblclick(position={"x": 2, "y": 2})
    jump(page, 2)
    expect(page.locator(".caption").first).to_contain_text("class B, and ties with class A")
    expect(page.locator(f"{CURRENT} .moved")).to_have_text(["(−2, 1, −1)", "(2, −1, 1)"])
    expect(page.locator(".arithmetic mtable").last.locator("mn")).to_have_text(["−2", "1", "−1"])
    for winner, right in ("the last class", "1/3"), ("neither: a mistake", "0/3"):
        choose(page, "Equal scores go to", winner)
        jump(page, 0)
        expect(page.locator(".score")).to_have_text(f"{right} right")

    choose(page, "Learner", "PA-I")
    choose(page, "Update", "only after a mistake (MIRA)")
    says(page, "only after a mistake, add τ·x")
    choose(page, "Learner", "Perceptron")

    enter(page, "1 0 0 1\n0 1 0 2\n0 0 1 3")
    expect(page.locator(".boundary")).to_be_hidden()
    button(page, "Play").click()
    page.keyboard.press("End")
    expect(page.locator(".score")).to_have_text("3/3 right, converged")
    with page.expect_download():
        button(page, "Save image").click()
    button(page, "AND").click()
    expect(page.locator(".boundary")).to_be_visible()
    expect(page.locator(".score")).to_have_text("4/4 right, converged")


def test_the_working_follows_the_player(visit):
    page = visit("/by-hand?table=0_0_0~0_1_1~1_0_1~1_1_0&steps=600")
    throttle(page, 3)
    for step in (333, 17):
        jump(page, step)
        expect(page.locator(f"{CURRENT} td").first).to_have_text(str(step))
        expect(page.locator(CURRENT)).to_be_in_viewport(ratio=0.9)
    button(page, "Play").click()
    page.wait_for_function(f"+document.querySelector('{CURRENT} td').textContent > 20")
    expect(button(page, "Pause")).to_be_visible()
    page.locator(LINES).nth(19).click()
    in_address(page, "step=19&")
    choose(page, "Learner", "PA")
    *_, (_, _, _, size, _) = on_paper("pa", ["000", "011", "101", "110"], 19, [0, 0, 0])
    expect(page.locator(f"{CURRENT} td").nth(7)).to_have_text(str(float(size)))
    expect(page.get_by_role("combobox", name="A score of 0")).to_have_count(0)
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollWidth <= 390")


@pytest.mark.parametrize(
    ("link", "right"),
    [  # 0.1 + 0.2 − 0.3 is above 0 in floating point, and 0.7 + 0.1 − 0.8 below
        ("table=0.1_0.2_1~0_0_0&weights=1_1_-0.3", "1/2"),
        ("table=0.1_0.2_0~1_1_1&weights=1_1_-0.3&ties=negative", "2/2"),
        ("table=0.7_0.1_0_1~0_0_0_0&weights=1_1_1_-0.8&ties=positive", "2/2"),
        ("table=1_2_1~2_1_1~3_3_0&ties=positive&update=bits", "2/3"),
    ],
)
def test_the_picture_and_the_arithmetic_take_a_tie_as_the_book_does(visit, link, right):
    page = visit(f"/by-hand?{link}&step=0")
    expect(page.locator(".score")).to_contain_text(f"{right} right")
    assert not any(0 < abs(value) < 0.01 for value in typeset(page).values())
    jump(page, 1)
    assert typeset(page)["m"] == 0
    said = "Row 1 is right" if "ties=" in link else "Row 1 is a mistake"
    expect(page.locator(".caption").first).to_contain_text(said)


@pytest.mark.parametrize(
    ("study", "known"),
    [
        ("learning-from-data", "nearest choice"),
        ("cover", "Cover's theorem"),
        ("drift", "best possible"),
    ],
)
def test_an_experiment_is_drawn_beside_its_known_answer(visit, study, known):
    page = visit(f"/experiments?study={study}", "[aria-label=Experiment] td")
    expect(page.locator(".legend").first).to_contain_text(known)
    table = page.get_by_role("table", name="Experiment")
    expect(table).to_contain_text(re.compile(r"\d% ± [\d.]+%"))
    if study == "cover":  # 4 points in a plane: 14 of the 16 labellings
        expect(table.locator("tr").nth(4).locator("td").nth(1)).to_have_text("87.50%")
