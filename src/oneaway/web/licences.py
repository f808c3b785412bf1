"""The licences of everything that the static site holds, as one text."""

import json
from importlib.metadata import distribution

from oneaway.web import runtimes


def _own() -> str:
    files = distribution("oneaway").files or ()
    texts = [file.read_text("utf-8") for file in files if file.parent.name == "licenses"]
    return "\n\n".join(texts)


def _of_wheel(wheel: runtimes.Wheel) -> str:
    files = wheel.files()
    return "\n\n".join(text.decode(errors="replace") for name, text in files.items() if "/licenses/" in name)


def licence_text() -> str:
    texts = runtimes.LICENCE_TEXTS.files()

    def standard(*names: str) -> str:
        return "\n\n".join(json.loads(texts[f"licenses/{name}.json"])["licenseText"] for name in names)

    pyodide, tesseract = runtimes.PYODIDE.version, runtimes.TESSERACT.version
    sections = {
        "oneaway": _own(),
        f"Pyodide {pyodide}, unchanged (source: https://github.com/pyodide/pyodide)": standard("MPL-2.0"),
        "CPython, within Pyodide (copyright Python Software Foundation)": standard("Python-2.0.1"),
        "Emscripten, within Pyodide and Tesseract (copyright the Emscripten authors)": standard("MIT"),
        f"NumPy {runtimes.NUMPY.version}, without its tests": _of_wheel(runtimes.NUMPY),
        f"python-dateutil {runtimes.DATEUTIL.version}": _of_wheel(runtimes.DATEUTIL),
        f"Tesseract and its English data (tesseract.js-core {tesseract}, @tesseract.js-data/eng)": (
            runtimes.TESSERACT.files()["LICENSE"].decode()
        ),
        "Leptonica and its image libraries, within Tesseract": standard(
            "Leptonica", "IJG", "Libpng", "libtiff", "Zlib"
        ),
    }
    return "\n\n\n".join(f"{title}\n{'=' * len(title)}\n\n{text.strip()}" for title, text in sections.items())
