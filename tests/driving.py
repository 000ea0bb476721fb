"""What a visitor does in the browser."""

import re

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def at_step(page, step):
    expect(page.locator(".player")).to_have_attribute("data-step", str(step))


def jump(page, step):
    page.get_by_label("Jump to step").fill(str(step))
    page.keyboard.press("Enter")
    at_step(page, step)
    in_address(page, f"step={step}&")


def in_address(page, text):
    expect(page).to_have_url(re.compile(re.escape(text)))


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def type_in(page, label, text):
    page.get_by_role("spinbutton", name=label, exact=True).first.fill(text)
    page.keyboard.press("Enter")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path()


def share(page):
    page.get_by_test_id("stPopoverButton").filter(has_text="Share").click()
    return page.get_by_test_id("stPopoverBody").locator("code").inner_text()


def place(page, x, y):
    """Where a point of the first picture is on the screen."""
    return page.locator(".boundary .plot").first.evaluate(
        """(plot, [u, v]) => {
          const { xaxis: x, yaxis: y } = plot._fullLayout, box = plot.getBoundingClientRect();
          return [box.left + x._offset + x.l2p(u), box.top + y._offset + y.l2p(v)];
        }""",
        [float(x), float(y)],
    )


def paint_at(page, x, y):
    """The red, green, blue and alpha that the player has drawn at a point of the first picture."""
    return page.locator(".boundary canvas.lines").first.evaluate(
        """(canvas, [x, y]) => {
          const { left, top } = canvas.getBoundingClientRect();
          return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }""",
        place(page, x, y),
    )


def shown_weights(page):
    """Each column's (w₁, w₂, b) after the current step."""
    lines = [
        re.search("after: (.*)", text)[1] for text in page.locator(".arithmetic").all_inner_texts()
    ]
    return [
        [float(n) for n in re.findall(r"-?\d[\d.e+-]*", line.replace("−", "-"))] for line in lines
    ]
