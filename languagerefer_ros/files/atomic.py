"""Writing a file so that a crash leaves either the old one or the new one."""

import errno
import itertools
import os
import shutil
from pathlib import Path
from uuid import uuid4


def is_there(path: Path) -> bool:
    """Raises OSError where it cannot tell. `Path.exists` takes a link loop or a bad disk for no."""
    try:
        path.stat()
    except FileNotFoundError:
        return False
    return True


def write_atomically(path: Path, content: bytes) -> None:
    is_replaced = is_there(path)
    path = path.resolve()
    if is_replaced and not os.access(path, os.W_OK):  # a rename would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    try:
        with draft.open("xb") as file:
            if is_replaced:
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def back_up(path: Path, content: bytes) -> Path:
    """Keep `content` beside `path` as .bak, .bak2 and so on, never in an earlier copy's place."""
    copy, numbers = path.with_name(f"{path.name}.bak"), itertools.count(2)
    while is_there(copy):
        if copy.read_bytes() == content:
            return copy
        copy = path.with_name(f"{path.name}.bak{next(numbers)}")
    write_atomically(copy, content)
    return copy
