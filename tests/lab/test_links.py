"""Links are a stored format. Never edit links_v1.json to make a test pass."""

import json
import random
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from numpy.testing import assert_allclose

from linclf.datasets import DataError
from linclf.lab import links, studies
from linclf.lab.comparison import Comparison, dataset
from linclf.lab.fields import Choice, Edits, Switch
from linclf.lab.settings import PAGES, fields, settled
from linclf.plots.packing import pack
from linclf.plots.player import scene
from linclf.theory.verdicts import examine

STORED = json.loads((Path(__file__).parent / "links_v1.json").read_text())


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["link"][:14])
def test_stored_links_give_their_results(stored):
    parts = urlsplit(stored["link"])
    page, query = parts.path[1:], dict(parse_qsl(parts.query))
    values, notices = links.from_query(page, query)
    assert notices == []
    assert query.items() <= links.to_query(page, values).items()
    if page == "experiments":
        found = studies.study(values).run().iloc[-3:, -3]
    else:
        tapes = Comparison(dataset(page, values), values).tapes()
        found = [[*tape.coef, tape.intercept] for tape in tapes]
    assert_allclose(found, stored["expected"], rtol=1e-7)


def anything(page, seed):
    """Settings within the controls' limits, often at their very ends."""
    draw, values = random.Random(seed), {}
    for field in fields(page, values):
        if isinstance(field, Choice):
            value = draw.choice(list(field.options))
        elif isinstance(field, Switch):
            value = draw.random() < 0.5
        elif isinstance(field, Edits):
            value = (("add", draw.gauss(0, 50), 1e-7, -1), ("remove", 1), ("flip", 0))[: seed % 4]
        else:
            inside = type(field.low)(draw.uniform(field.low, field.high))
            value = draw.choice([field.low, field.high, field.default, inside])
        values[field.key] = value
    return values


@pytest.mark.parametrize("page", PAGES)
def test_any_settings_survive_their_link_exactly(page):
    for seed in range(50):
        values = anything(page, seed)
        assert links.from_query(page, dict(parse_qsl(links.to_text(page, values)))) == (values, [])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", ["blobs", "true-boundary", "iris"])
def test_any_settings_give_a_scene_or_a_sentence(page):
    scenes = 0
    for seed in range(60):
        values = anything(page, seed)
        values |= {"steps": min(values["steps"], 3000), "n": min(values.get("n", 0), 450)}
        try:
            comparison = Comparison(dataset(page, values), values)
            content = scene(comparison, comparison.traces())
        except DataError:
            continue
        json.dumps(content, default=lambda array: array.tolist(), allow_nan=False)
        scenes += bool(pack(content) and examine(*comparison.data))
    assert scenes > 20


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("steps", "1000001"),
        ("steps", "9" * 5000),
        ("n", "1e9"),
        ("noise", "nan"),
        ("spread", "-1"),
        ("seed", "-1"),
        ("l1", "svm"),
        ("l1.eta", "inf"),
        ("l1.eta", "auto"),
        ("log", "yes"),
        ("edits", "add_1_nan_1"),
        ("edits", "flip_-1"),
        ("edits", "~".join(["flip_1"] * 101)),
        ("l9", "pa"),
        ("v", "2"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_value_falls_back_with_a_notice_that_names_it(key, text):
    values, (notice,) = links.from_query("blobs", {"v": "1", "plus1": "3", key: text})
    assert values == settled("blobs", {"plus1": 3})
    assert key in notice
    assert len(notice) < 250
