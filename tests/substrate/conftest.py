import pytest

from forge_hooks.substrate.task import Assignment

LIBRARY = {
    "README.md": "# Library\n\nSet LIBRARY_HOME first.\n",
    "CHANGELOG.md": "Removed old_lookup.\n",
    "settings.toml": "max_renewals = 3\n",
    "tools/export.rb": "def export_rows\nend\n",
    "library/__init__.py": "",
    "library/text.py": '''
        def slugify(title):
            """Make a title safe for a URL."""
            return title.lower().replace(" ", "-")


        def format_title(title, max_width=40):
            """Shorten a title for display."""
            return title[:max_width]


        def capitalise(word):
            return word.title()
        ''',
    "library/loans.py": """
        from library.text import format_title


        class Loan:
            def __init__(self, title):
                self.title = title

            def describe(self):
                label = format_title(self.title)
                return f"on loan: {label}"

            def renew(self, days):
                return days + 14
        """,
    "library/pages.py": """
        from library.text import slugify


        def page_url(title):
            return "/books/" + slugify(title)
        """,
    "library/fines.py": "DAILY_FINE = 2\n\n\ndef fine_for(days):\n    return days * DAILY_FINE\n",
    "web/cart.ts": "export function addToCart(id: string) {\n  return id\n}\n",
    "tests/test_text.py": """
        from library.text import format_title


        def test_short_title():
            assert format_title("Emma") == "Emma"
        """,
}


@pytest.fixture
def library(repo, monkeypatch):
    repo.commit(LIBRARY)
    monkeypatch.chdir(repo.path)
    return repo


@pytest.fixture
def task(library):
    return lambda text: Assignment(library.open(), text)


@pytest.fixture
def popular(library):
    """`fine_for` has 30 callers, each in its own file."""
    source = "from library.fines import fine_for\n\n\ndef bill():\n    return fine_for(1)\n"
    library.commit({f"library/branch{n}.py": source for n in range(30)})
    return library
