"""A whole study as one URL-safe token: its compact JSON, deflated, in base64url."""

import base64
import zlib

from parity_lab.study.errors import StudyError
from parity_lab.study.files import MAX_FILE_BYTES, read_study, write_study
from parity_lab.study.study import Study

MAX_TOKEN = 6000  # leaves room within the 8 kB request line that proxies commonly allow


def encode(study: Study) -> str:
    packed = zlib.compress(write_study(study, compact=True).encode(), 9)
    token = base64.urlsafe_b64encode(packed).decode().rstrip("=")
    if len(token) > MAX_TOKEN:
        raise StudyError("This study is too long for a link. Save it as a file, or shorten its names.")
    return token


def decode(token: str) -> Study:
    if len(token) > MAX_TOKEN:
        raise StudyError(f"A link may hold {MAX_TOKEN:,} characters, and this is longer. Use a study file.")
    damaged = StudyError("The link is damaged or was cut short. Copy all of it, or ask for the study file.")
    inflater = zlib.decompressobj()
    try:
        packed = base64.b64decode(token + "=" * (-len(token) % 4), altchars="-_", validate=True)
        text = inflater.decompress(packed, MAX_FILE_BYTES + 1)
    except (ValueError, zlib.error):
        raise damaged from None
    if len(text) > MAX_FILE_BYTES:
        raise StudyError(
            f"The link unpacks to more than {MAX_FILE_BYTES // 1000} kB, which no study needs. Ask for a new link."
        )
    if not inflater.eof:
        raise damaged
    return read_study(text)
