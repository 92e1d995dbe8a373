"""A whole study as one URL-safe token: its JSON with every value spelled out, deflated, in base64url.

Deflate may quote from link_dictionary.txt, which holds what most studies say. That file is not a source of defaults:
a value or field that it lacks only makes a link longer. It must never change, or links in the world would not open.

A real organisation's history is given by its id. The token of a preset's opening study is its id alone.
"""

import base64
import json
import re
import zlib
from itertools import accumulate, pairwise
from operator import index
from pathlib import Path
from urllib.parse import unquote

from parity_lab.baselines.presets import (
    Preset,
    did_you_mean,
    find_preset,
    organisation_of,
    organisations,
    preset,
    preset_of,
)
from parity_lab.loading.defaults import dated, opening_study
from parity_lab.loading.files import MAX_FILE_BYTES, read_study, write_study
from parity_lab.study import Record, Study, StudyError, shown

MAX_TOKEN = 6000  # leaves room within the 8 kB request line that proxies commonly allow
DICTIONARY = Path(__file__).with_name("link_dictionary.txt").read_bytes().strip()
_LONGEST_NAME = 60  # a packed study is longer
_TABLES = ("people", "hires", "leavers", "promotions")
_FOREIGN = re.compile(r"[^A-Za-z0-9_-]")
_DAMAGED = "The link is damaged or was cut short. Copy all of it, or ask for the study file."


def encode(study: Study) -> str:
    """Return the study's token for a link, or raise StudyError if it is too long.

    A preset's unchanged opening study has that preset's id as its token.
    """
    if (key := preset_of(study.baseline)) and study == opening_study(dated(preset(key).institution)):
        return key
    deflater = zlib.compressobj(9, zdict=DICTIONARY)
    packed = deflater.compress(_folded(study).encode()) + deflater.flush()
    token = base64.urlsafe_b64encode(packed).decode().rstrip("=")
    if token.endswith(("-", "_")):
        token += "A"  # or a chat would take the last character for punctuation
    if len(token) > MAX_TOKEN:
        raise StudyError("This study is too large for a link. Save it as a file, and share that.")
    return token


def decode(token: str) -> Study:
    """Return the study in a link's token. Raises StudyError.

    Characters that mail programs put into or after a token are ignored: the stream marks its own end and has a
    checksum.
    """
    if named := preset_named(token):
        return opening_study(dated(named.institution))
    if 3 < len(token) <= _LONGEST_NAME and (question := did_you_mean(unquote(token))):
        raise StudyError(f"There is no organisation {shown(unquote(token))}.{question}")
    token = _FOREIGN.sub("", unquote(token))
    if len(token) > MAX_TOKEN + 100:  # allows for words stuck to its end
        raise StudyError(f"A link may hold {MAX_TOKEN:,} characters, and this is longer. Use a study file.")
    inflater = zlib.decompressobj(zdict=DICTIONARY)  # the first release's tokens name no dictionary, and use none
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(token + "A" * (-len(token) % 4)), MAX_FILE_BYTES + 1)
    except zlib.error:
        raise StudyError(_DAMAGED) from None
    if len(text) > MAX_FILE_BYTES:
        raise StudyError(
            f"The link unpacks to more than {MAX_FILE_BYTES // 1000} kB, which no study needs. Ask for a new link."
        )
    if not inflater.eof:
        raise StudyError(_DAMAGED)
    return read_study(_unfolded(text) if text.startswith(b"[") else text)


def preset_named(token: str) -> Preset | None:
    """Return the preset that a short token names, whatever its case and the punctuation around it."""
    words = re.findall("[a-z0-9]+", unquote(token).lower())
    return find_preset("_".join(words)) if len(token) <= _LONGEST_NAME else None


def _folded(study: Study) -> str:
    """Return the study as JSON, with its history's counts stored as year-to-year changes, which compress better."""
    data = json.loads(write_study(study, compact=True))
    if organisation := organisation_of(study.baseline):
        data["baseline"]["history"] = organisation.id
        return _compact([data, {}])
    changes = {}
    for name in _TABLES:
        years = [year for year in data["baseline"]["history"] if year[name]]
        series = zip(*([count for row in year[name] for count in row] for year in years), strict=True)
        changes[name] = [now - before for counts in series for before, now in pairwise((0, *counts))]
        for year in years:
            year[name] = True
    return _compact([data, changes])


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def _unfolded(text: bytes) -> Record:
    try:
        data, changes = json.loads(text)
        if isinstance(organisation_id := data["baseline"]["history"], str):
            data["baseline"]["history"] = organisations()[organisation_id].history()
        for name, steps in changes.items():
            years = [year for year in data["baseline"]["history"] if year[name]]
            span = len(years) or 1
            series = [list(accumulate(map(index, steps[at : at + span]))) for at in range(0, len(steps), span)]
            for year, counts in zip(years, zip(*series, strict=True), strict=True):
                year[name] = [list(counts[at : at + 2]) for at in range(0, len(counts), 2)]
        return dict(data)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise StudyError(_DAMAGED) from None
