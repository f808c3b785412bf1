"""Bytecode for a browser to keep, so that its next visit need not compile Python's source again."""

import importlib.util
import io
import marshal
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from oneaway.web.worker_files import CODE, pack

# PEP 552: flags that say "do not check the source", and an unused hash.
_HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def of_installed_code() -> bytes:
    """A pack of what Python has compiled so far, of oneaway and numpy."""
    return pack({path.relative_to(CODE).as_posix(): path.read_bytes() for path in CODE.rglob("*.pyc")})


def of_standard_library() -> Iterator[bytes | None]:
    """The library's zip with bytecode for each module in use. Before that, None after each module."""
    path = next(entry for entry in sys.path if entry.endswith(".zip"))
    files = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
    with zipfile.ZipFile(content := io.BytesIO(Path(path).read_bytes()), "a") as library:
        for name in library.namelist():
            if name.endswith(".py") and f"{path}/{name}" in files:
                code = compile(library.read(name), f"{path}/{name}", "exec", dont_inherit=True)
                library.writestr(f"{name}c", _HEADER + marshal.dumps(code))
                yield None
    yield content.getvalue()
