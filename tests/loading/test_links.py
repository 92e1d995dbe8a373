import base64
import json
import random
import zlib
from pathlib import Path

import pytest

from parity_lab.loading import links
from parity_lab.loading.defaults import opening_study
from parity_lab.loading.files import read_study, write_study
from parity_lab.study.errors import StudyError

FIXTURES = Path(__file__).parents[1] / "fixtures"
TOKEN = links.encode(opening_study())


def plain(text):
    """A token as the first release made them."""
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def with_history(levels, years):
    luck = random.Random(1)
    sizes = [[luck.randrange(500, 9000) for _ in "ab"] for _ in range(levels)]

    def counts(part):
        return [[round(size * part * luck.uniform(0.97, 1.03)) for size in pair] for pair in sizes]

    history = [
        {"year": 2027 - years + n, "people": counts(1), "leavers": counts(0.1), "hires": counts(0.1) if n % 5 else None}
        for n in range(years)
    ]
    levels = [{"name": f"Échelon {n}", "people": people} for n, people in enumerate(history[-1]["people"])]
    return read_study({"version": 2, "baseline": {"year": 2026, "levels": levels, "history": history}})


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("after", ["", ".", ",", ")", ">", ").", "%3E", "*", ". See you", "_"])
@pytest.mark.parametrize("within", ["", " ", "\r\n> ", "%20", "=\n", "\u200b"])
def test_a_released_link_opens_after_mail_and_chat(version, after, within):
    folder = FIXTURES / f"version-{version}"
    token = (folder / "link.txt").read_text().strip().removeprefix("?s=")
    assert links.decode(token[:61] + within + token[61:] + after) == read_study(folder / "study.json")


def test_the_dictionary_is_the_released_one():
    assert zlib.crc32(links.DICTIONARY) == 1056190722


def test_the_default_link_is_under_two_thirds_of_the_first_releases_853_characters():
    assert len(TOKEN) < 853 * 2 / 3


def test_a_link_spells_out_every_value_so_that_no_default_can_alter_it():
    text = zlib.decompressobj(zdict=links.DICTIONARY).decompress(base64.urlsafe_b64decode(TOKEN + "=="))
    assert json.loads(text)[0] == json.loads(write_study(opening_study()))


def test_a_history_with_gaps_comes_back_whole_from_a_link_a_third_shorter():
    study = with_history(levels=8, years=15)
    assert links.decode(token := links.encode(study)) == study
    assert len(token) < len(plain(write_study(study, compact=True))) * 2 / 3


def test_no_token_ends_in_what_looks_like_punctuation():
    for study in (opening_study().assuming(seed=seed) for seed in range(200)):
        assert (token := links.encode(study))[-1].isalnum()
        assert links.decode(token) == study


def test_a_study_too_large_for_a_link_points_to_the_file():
    with pytest.raises(StudyError, match=r"too large for a link.*file"):
        links.encode(with_history(levels=30, years=30))


@pytest.mark.parametrize(
    ("token", "words"),
    [
        (TOKEN[:-20], "cut short"),
        (TOKEN[:40] + TOKEN[41:], "damaged"),
        ("é!", "damaged"),
        ("A" * 7000, "6,000 characters"),
        (plain(" " * 4_000_000), "unpacks to more"),
        (plain("[1, 2]"), "damaged"),
        (plain('[{"baseline": {"history": [{"people": true}]}}, {"people": ["a", "b"]}]'), "damaged"),
    ],
    ids=range(7),
)
def test_a_broken_link_is_explained(token, words):
    with pytest.raises(StudyError, match=words):
        links.decode(token)
