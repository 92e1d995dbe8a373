"""Any input gives a valid result or a message, and a well-formed table gives exactly its own counts."""

import base64
import json
import zlib
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from parity_lab import StudyError, read_study
from parity_lab.loading import links
from parity_lab.loading.files import write_study
from tests.importer.files import counts, ods, xlsx

SAVED = (Path(__file__).with_name("fixtures") / "version-1/study.json").read_bytes()
TABLE = [["Level", "Women", "Men"], ["Staff", 12, 14], ["Boss", 2, 4]]
CELLS = [
    *("Level", "Grade", "Gender", "Women", "Men", "Count", "Total", "% women", "Year", "Other", "Employee ID", "All"),
    *("F", "M", "H", "Female", "männlich", "Both", "Staff", "Manager", "L2", "n/a", "Source: x", "level", "at", "kind"),
    *("0", "3", "12", "2024", "1,200", "1.5", "1.234", "45%", "-", "-1", "[c]", "<5", "1e999", "٣", "²", "9" * 30),
    *("", "", " ", '"', '"a,b"', "*", "^a$", ".", "%", "=1+1"),
]
TEXTS = [
    b"Level,Women,Men,Total\nStaff,12,14,26\nBoss,2,4,6\n",
    b"Year;Level;Site;Sex;Count\n2024;A;All;F;3\n2024;A;x;F;1\n2024;A;All;M;4\n",
    b"Employee ID\tLevel\tGender\n1\tA\tF\n2\tA\tM\n3\tB\tM\n",
    b"Grade,Total,% women\nA,10,40%\nB,5,20%\n",
]
any_text = st.text(st.characters(), max_size=8) | st.sampled_from(["\ud800", "all", "levels", "type", "no_objection"])
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=5,
)


@st.composite
def damaged(draw, originals):
    data = bytearray(draw(st.sampled_from(originals)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 6))] = draw(st.binary(max_size=4) | st.sampled_from(CELLS).map(str.encode))
    return bytes(data)


@st.composite
def altered_studies(draw):
    node = study = json.loads(SAVED)
    while True:
        key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and draw(st.integers(0, 4))):
            break
        node = node[key]
    if draw(st.integers(0, 4)):
        node[draw(st.just(key) | any_text) if isinstance(node, dict) else key] = draw(anything)
    else:
        del node[key]
    return json.dumps(study).encode()


@st.composite
def altered_tables(draw):
    rows = [
        line.replace(";", ",").replace("\t", ",").split(",")
        for line in draw(st.sampled_from(TEXTS)).decode().splitlines()
    ]
    for _ in range(draw(st.integers(1, 5))):
        row = draw(st.sampled_from(rows))
        row[draw(st.integers(0, len(row) - 1))] = draw(st.sampled_from(CELLS))
    return "\n".join(map(";".join, rows))


@st.composite
def tables_with_known_counts(draw):
    """Return a file in one of three layouts, with its rows and columns in any order, and the counts that it holds."""
    pairs = st.tuples(st.integers(1, 9), st.integers(1, 9)).filter(lambda pair: pair[0] != pair[1])
    counts = {level: draw(pairs) for level in ("Analyst", "Manager", "Director")}
    labels = draw(st.sampled_from([("Women", "Men"), ("Female", "Male"), ("F", "M"), ("Frauen", "Männer")]))
    long = [(level, *cell) for level, pair in counts.items() for cell in zip(labels, pair, strict=True)]
    layouts = {
        ("Level", *labels): [(level, *pair) for level, pair in counts.items()],
        ("Level", "Gender", "Count"): long,
        ("Level", "Gender"): [(level, label) for level, label, count in long for _ in range(count)],
    }
    header = draw(st.sampled_from(list(layouts)))
    rows = [header, *draw(st.permutations(layouts[header]))]
    columns, separator = draw(st.permutations(range(len(header)))), draw(st.sampled_from(",;\t"))
    return "\n".join(separator.join(str(row[column]) for column in columns) for row in rows), counts


def study_or_message(read, given):
    try:
        study = read(given)
    except StudyError as error:
        message = str(error)
    else:
        assert read_study(write_study(study)).replace(model_version="x") == study.replace(model_version="x")
        return
    assert 10 < len(message.encode()) < 5000


def counts_or_message(data):
    try:
        levels = counts(data)
    except StudyError as error:
        message = str(error)
    else:
        assert 1 <= len(levels) <= 15
        assert all(name and women >= 0 and men >= 0 and women + men for name, women, men, _ in levels)
        return
    assert len(message) > 10


documents = st.binary(max_size=60) | damaged([SAVED]) | altered_studies() | anything.map(json.dumps).map(str.encode)
tokens = (
    st.text()
    | damaged([links.encode(read_study(SAVED)).encode()]).map(lambda data: data.decode("latin-1"))
    | documents.map(lambda data: base64.urlsafe_b64encode(zlib.compress(data)).decode())
)
grids = st.lists(st.lists(st.sampled_from(CELLS), max_size=5).map(",".join), max_size=7).map("\n".join)


@settings(max_examples=500)
@given(documents)
def test_the_study_reader(document):
    study_or_message(read_study, document)


@settings(max_examples=100)
@given(tokens)
def test_the_link_decoder(token):
    study_or_message(links.decode, token)


@settings(max_examples=120)
@given(st.binary(max_size=80) | damaged(TEXTS) | grids | altered_tables())
def test_the_importer_on_text(data):
    counts_or_message(data)


@settings(max_examples=20)
@given(tables_with_known_counts())
def test_the_importer_gives_each_group_its_own_count(table):
    text, known = table
    found = counts(text, f"--levels '{','.join(known)}' --unit 1")
    assert {level: (women, men) for level, women, men, _ in found} == known


@settings(max_examples=20)
@given(damaged([xlsx(a=TABLE), ods(TABLE)]))
def test_the_importer_on_workbooks(data):
    counts_or_message(data)
