"""Reading the package's data or a file up to a limit, saving one atomically, and checking first that it can be."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FilePath = str | os.PathLike[str]


def packaged(path: str) -> str:
    """Return the text of a data file, given by its path in this package."""
    return (Path(__file__).parent / path).read_text("utf-8")


def read_up_to(path: FilePath, limit: int) -> bytes:
    """Return the file's first `limit` + 1 bytes, which is enough to tell whether it is over the limit."""
    with open(path, "rb") as file:
        return file.read(limit + 1)


def check_writable(path: FilePath) -> None:
    """Raise the OSError that saving to `path` would meet, so that it is known before a long run. Nothing is changed."""
    target = Path(path)
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such folder", str(target.parent))
    with errors_naming(path):
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, "This is a folder, not a file")
        if _is_device_or_pipe(target):
            return
        with suppress(FileNotFoundError):
            if not target.stat().st_mode & stat.S_IWUSR:  # judged by the mode, since root may write to any file
                raise PermissionError(errno.EACCES, "The file is read-only")
            target.open("r+b").close()  # on Windows, this fails while Excel has the file open
        with _draft_beside(target.resolve()) as draft:
            draft.touch()


def save(path: FilePath, content: str | bytes) -> None:
    """Save bytes as they are, or text as UTF-8. If the write fails, a file that was there stays as it was."""
    check_writable(path)
    data = content.encode() if isinstance(content, str) else content
    with errors_naming(path):
        if _is_device_or_pipe(Path(path)):
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()  # a symbolic link stays, and the file that it points to is replaced
        with _draft_beside(target) as draft:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def _is_device_or_pipe(path: Path) -> bool:
    return path.exists() and not path.is_file()


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """Yield an unused name in the target's folder, and remove whatever is left under that name afterwards."""
    draft = target.with_name(f".parity-lab-{os.urandom(6).hex()}")
    try:
        yield draft
    finally:
        if os.path.lexists(draft):
            draft.unlink()


@contextmanager
def errors_naming(path: FilePath, advice: str = "") -> Iterator[None]:
    """Make any OSError name a path that the user knows, and not a temporary file's, and end with this advice."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}{advice}", os.fspath(path)) from None
