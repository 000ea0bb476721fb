import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from driving import button, choose, download, in_address, share, show_panel, type_in
from linclf import datasets
from serving import DRAWN

NAMES = ["<b>x</b>", "$a$", "[a](b)", "=1+1", '"); x', "![i](http://127.0.0.1:9/i)"]
LABELS = ["<i>yes</i>", "=no", ":red[www.example.com]"]


@pytest.fixture
def awkward(tmp_path):
    random = np.random.RandomState(0)
    table = pd.DataFrame(random.normal(50, 10, (300, 6)).round(2), columns=NAMES)
    table["class"] = np.array(LABELS)[np.digitize(table["$a$"], [46, 56])]
    table.insert(0, "id", range(300))
    table.loc[[3, 9], "=1+1"] = np.nan
    table.to_csv(tmp_path / "*mine*.csv", sep=";", decimal=",", index=False)
    return tmp_path / "*mine*.csv"


def upload(page, path, which=0):
    page.locator("input[type=file]").nth(which).set_input_files(path)


def test_from_upload_to_predictions(visit, awkward):
    page = visit("/your-data")
    expect(page.get_by_test_id("stMetricValue").last).to_have_text("62.7%")
    upload(page, awkward)
    expect(page.get_by_text("Preview of *mine*.csv: 300 rows, 8 columns")).to_be_visible()
    expect(page.get_by_text("Kept 2 rows with missing cells")).to_contain_text("Left out: id (")
    choose(page, "Class +1", "=no")
    choose(page, "Class −1", "<i>yes</i>")
    expect(page.get_by_role("table", name="Confusion").first).to_contain_text("is <i>yes</i>")
    expect(page.locator(".key")).to_contain_text("<i>yes</i>")
    page.wait_for_selector(DRAWN)
    assert float(page.get_by_test_id("stMetricValue").first.inner_text()[:-1]) > 85
    show_panel(page, "Weights")
    expect(page.locator(".curve .legend").first).to_contain_text("$a$")
    assert (
        page.get_by_test_id("stMain")
        .locator(":is(b, i):not(.caption *), img, .katex, a[href]:visible")
        .count()
        == 0
    )

    learner = page.get_by_test_id("stMain").get_by_role("combobox", name="Learner")
    expect(page.get_by_role("table", name="Verdicts")).to_be_visible()
    learner.scroll_into_view_if_needed()
    page.wait_for_timeout(500)  # scrolling closes a list of options
    learner.click()
    page.get_by_role("option", name="AROW").click()
    type_in(page, "r", "2")
    expect(page.locator(".title strong").last).to_have_text("AROW (r = 2)")
    page.wait_for_selector(DRAWN)
    model = datasets.load_model(download(page, "Download the model"))
    assert (model.learner, model.parameters["r"]) == ("arow", 2)
    upload(page, awkward, which=1)
    scored = pd.read_csv(download(page, "Download predictions"))
    expected = model.predict(datasets.read_table(awkward))
    assert scored["prediction"].tolist() == [label.replace("=", "'=") for label in expected]
    assert len(scored) == 300
    assert "'=1+1" in scored

    link = share(page)
    expect(page.get_by_text("carries the settings only")).to_be_visible()
    assert "mine" not in link
    expect(visit(link).get_by_text("Preview of the example")).to_be_visible()


def test_bad_files_get_a_sentence_and_lose_nothing(visit, awkward, tmp_path):
    page = visit("/your-data")
    upload(page, awkward)
    expect(page.get_by_text("300 rows")).to_be_visible()
    type_in(page, "Steps", "777")
    in_address(page, "steps=777")
    for name, content in {
        "empty.csv": b"",
        "photo.png": page.screenshot(),
        "one-class.csv": b"a,b\n1,x\n1,x\n1,x\n",
        "one-row.csv": b"a,b,c\n1,2,x\n",
        "huge.svm": b"1 99999999999:1\n-1 1:1\n",
    }.items():
        (tmp_path / name).write_bytes(content)
        upload(page, tmp_path / name)
        expect(page.get_by_test_id("stAlert")).to_contain_text(f"{name} was not loaded.")
        expect(page.get_by_text("300 rows")).to_be_visible()
    page.get_by_test_id("stTopNavLink").filter(has_text="Iris").click()
    expect(button(page, "Add an outlier")).to_be_hidden()
    in_address(page, "/iris?v=1")
    page.get_by_test_id("stTopNavLink").filter(has_text="Your data").click()
    expect(page.get_by_text("300 rows")).to_be_visible()
    in_address(page, "steps=777")
    button(page, "Forget my file").click()
    expect(page.get_by_text("Preview of the example")).to_be_visible()
