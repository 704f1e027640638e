"""From the name under which a package is installed to the names under which it is imported."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from functools import cache

from forge_hooks.languages.python.manifest import names_of, normalize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.metadata import Distribution

# Projects give their own modules these names, so `sqlalchemy-utils` is no source of `utils`.
LOCAL_NAMES = {
    "admin", "api", "app", "apps", "auth", "base", "cache", "cli", "client", "common", "config",
    "constants", "core", "data", "db", "extensions", "filter", "helpers", "lib", "main", "model",
    "models", "schema", "schemas", "sdk", "server", "service", "services", "settings", "storage",
    "test", "tests", "tools", "util", "utils", "views",
}  # fmt: skip
PLUGIN_PREFIXES = {"django", "flask", "fastapi", "pytest", "python", "sphinx", "type", "types"}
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
    runs = {"_".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
    bare = {re.sub(r"^py(thon)?_?|_?py(thon)?$|\d+$", "", run) for run in runs}
    guesses = (runs | bare) - LOCAL_NAMES - {"", "py", "python"}
    return {"_".join(words), *guesses, *MODULES_OF.get(package, "").split()}


def may_provide(packages: Iterable[str], module: str, folders: Sequence[str] = ()) -> bool:
    """Whether one of the packages may hold the module. A guess yields to what is installed."""
    known = installed(folders)
    for package in packages:
        if _squeezed(module) in map(_squeezed, likely_modules(package)):
            is_there = any(_holds(folder, module) for folder in folders)
            if is_there or package not in known or not modules_of(known[package]):
                return True
    return False


def resembles_any(module: str, packages: set[str]) -> bool:
    """Whether it has a word in common with one, as `oauth2_provider` has with django-oauth-toolkit.

    The name of a framework does not count, for every one of its plugins has that.
    """
    own = _stems(module) - packages - PLUGIN_PREFIXES - LOCAL_NAMES
    return any(own & _stems(package) for package in packages if "-" in package)


def _stems(name: str) -> set[str]:
    return {
        word.removesuffix("s") if len(word) > 5 else word
        for word in re.findall(r"[a-z]{4,}", name.lower())
    }


def _holds(folder: str, module: str) -> bool:
    return any(name.partition(".")[0] == module for name in os.listdir(folder))


def _squeezed(name: str) -> str:
    return name.lower().replace("_", "")


def installed(folders: Iterable[str]) -> dict[str, str]:
    """Each installed package, with the folder of its metadata."""
    return {
        normalize(name.rpartition(".")[0].partition("-")[0]): f"{folder}/{name}"
        for folder in folders
        for name in os.listdir(folder)
        if name.endswith((".dist-info", ".egg-info"))
    }


def distribution(folder: str) -> Distribution:
    """The metadata in a `.dist-info` or `.egg-info` folder. No interpreter is started."""
    from importlib.metadata import Distribution  # 19 ms, so only for a new import

    return Distribution.at(folder)


@cache
def modules_of(folder: str) -> frozenset[str]:
    """The top-level modules that an installed package lists. An editable install lists none."""
    metadata = distribution(folder)
    rows = metadata.read_text("RECORD") or metadata.read_text("top_level.txt") or ""
    names = re.findall(r"(?m)^(\w+)(?:/|\.(?:py\b|so|pyd|abi3|cp)|$)", rows)
    return frozenset(name for name in names if not name.startswith(("__", "_editable")))


def installed_providers(folders: list[str], module: str) -> set[str]:
    """The installed packages that hold this module. One with no metadata is named after it."""
    if not any(_holds(folder, module) for folder in folders):
        return set()
    packages = installed(folders).items()
    owning = {package for package, folder in packages if module in modules_of(folder)}
    return owning or {normalize(module)}


def required_by(folders: list[str], packages: set[str]) -> set[str]:
    """These packages and all that they depend on."""
    known = installed(folders)
    found = set(packages)
    pending = list(packages)
    for package in pending:
        requirements = distribution(known[package]).requires if package in known else None
        needed = names_of(requirements or ()) - found
        found |= needed
        pending += needed
    return found
