"""From the name under which a package is installed to the names under which it is imported."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from forge_hooks.core.text import decode
from forge_hooks.languages.python.manifest import names_of, normalize

# Well-known packages whose modules cannot be guessed from their names.
MODULES_OF = {
    "absl-py": "absl",
    "apache-airflow": "airflow",
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "biopython": "Bio",
    "cx-oracle": "cx_Oracle",
    "django-cors-headers": "corsheaders",
    "django-crispy-forms": "crispy_forms",
    "django-filter": "django_filters",
    "djangorestframework": "rest_framework",
    "djangorestframework-simplejwt": "rest_framework_simplejwt",
    "dnspython": "dns",
    "faiss-cpu": "faiss",
    "gdal": "osgeo",
    "gitpython": "git",
    "google-api-python-client": "googleapiclient apiclient",
    "grpcio": "grpc",
    "grpcio-status": "grpc_status",
    "grpcio-tools": "grpc_tools",
    "imbalanced-learn": "imblearn",
    "ipython": "IPython",
    "jpype1": "jpype",
    "levenshtein": "Levenshtein",
    "matplotlib": "mpl_toolkits pylab",
    "mysql-python": "MySQLdb",
    "mysqlclient": "MySQLdb",
    "opencv-contrib-python": "cv2",
    "opencv-contrib-python-headless": "cv2",
    "opencv-python": "cv2",
    "opencv-python-headless": "cv2",
    "opensearch-py": "opensearchpy",
    "paddlepaddle": "paddle",
    "pillow": "PIL",
    "pillow-simd": "PIL",
    "protobuf": "google",
    "pyasyncore": "asyncore",
    "pycryptodome": "Crypto",
    "pycryptodomex": "Cryptodome",
    "pydispatcher": "pydispatch",
    "pygobject": "gi",
    "pyhamcrest": "hamcrest",
    "pymongo": "bson gridfs",
    "pymupdf": "fitz",
    "pyobjc": "objc AppKit Foundation Cocoa Quartz",
    "pyside6": "shiboken6",
    "pytables": "tables",
    "pytest": "_pytest py",
    "pythonnet": "clr System",
    "pytorch": "torch",
    "pywavelets": "pywt",
    "pywin32": "pythoncom pywintypes win32api win32com win32con win32event win32file "
    "win32gui win32pipe win32process win32security win32service win32serviceutil winerror",
    "scikit-bio": "skbio",
    "scikit-build": "skbuild",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
    "scikit-optimize": "skopt",
    "setuptools": "pkg_resources _distutils_hack",
    "speechrecognition": "speech_recognition",
    "vcrpy": "vcr",
    "wxpython": "wx",
    "z3-solver": "z3",
}


def likely_modules(package: str) -> set[str]:
    """Each run of words in the name, with and without `py` and a version: `PyYAML` gives `yaml`."""
    words = package.split("-")
    runs = {"_".join(words[a:b]) for b in range(len(words) + 1) for a in range(b)}
    bare = {re.sub(r"^py(thon)?_?|_?py(thon)?$|\d+$", "", run) for run in runs}
    return {*runs, *bare, *MODULES_OF.get(package, "").split()} - {"", "py", "python"}


def may_provide(packages: Iterable[str], module: str) -> bool:
    def squeezed(name: str) -> str:
        return name.lower().replace("_", "")

    return any(squeezed(module) in map(squeezed, likely_modules(name)) for name in packages)


def installed(folders: Iterable[str]) -> dict[str, str]:
    """Each installed package, with the folder of its metadata."""
    return {
        normalize(name.rpartition(".")[0].partition("-")[0]): f"{folder}/{name}"
        for folder in folders
        for name in os.listdir(folder)
        if name.endswith((".dist-info", ".egg-info"))
    }


def installed_providers(folders: list[str], module: str) -> set[str]:
    """The installed packages that hold this module. One with no metadata is named after it."""
    if not any(name.partition(".")[0] == module for f in folders for name in os.listdir(f)):
        return set()
    owning = {
        package
        for package, info in installed(folders).items()
        if re.search(rf"(?m)^{module}(?:[/.]|$)", _text(info, "RECORD", "top_level.txt"))
    }
    return owning or {normalize(module)}


def required_by(folders: list[str], packages: set[str]) -> set[str]:
    """These packages and all that they depend on."""
    known, found = installed(folders), set(packages)
    for package in (pending := list(packages)):
        metadata = _text(known[package], "METADATA") if package in known else ""
        needed = names_of(re.findall(r"(?m)^Requires-Dist: (.*)", metadata)) - found
        found |= needed
        pending += needed
    return found


def _text(folder: str, *names: str) -> str:
    for path in filter(os.path.isfile, (f"{folder}/{name}" for name in names)):
        with open(path, "rb") as file:
            return decode(file.read())
    return ""
