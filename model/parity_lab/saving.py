"""Writing a file whole or not at all."""

import os
import shutil
from pathlib import Path


def save(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Text is saved as UTF-8. If the write fails, a file that was there stays as it was."""
    target = Path(path).resolve()
    data = content.encode() if isinstance(content, str) else content
    draft = target.with_name(f".parity-lab-{os.urandom(6).hex()}")
    try:
        if target.exists() and not target.is_file():  # a device or a pipe is not ours to replace
            target.write_bytes(data)
            return
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
