"""What a language module finds in one file. It depends on the file's bytes alone, not its path.

A *reference* is a dotted chain as the code spells it, in every language, with calls left out:

    parse            a name in scope            self.close   a member of the enclosing class
    json.loads       through an import          super.close  a member of its bases
    Reader.close     `Reader().close()`, or `r.close()` where `r` is known to be a Reader
    make.close       `make().close()`; the chain goes on through the `type` of `make`
    .close           a member of something unknown
    @client.get      a member of what the test fixture `client` gives
    .visit_*         any member with this prefix

Local variables and parameters never start a chain: put their type in their place, or nothing.
"""

from __future__ import annotations

MODULE = "module"
CLASS = "class"
FUNCTION = "function"
METHOD = "method"
CONSTANT = "constant"
VARIABLE = "variable"
ATTRIBUTE = "attribute"
TYPE = "type"

# How a reference is used. All but the first make it less likely to run, and are optional.
CALLED = 1
CONDITIONAL = 2
LATE = 4  # after an early return
RARE = 8  # while an error is raised or handled, or on another platform
NESTED = 16  # inside a closure, which may run later or never
INFERRED = 32  # the chain starts with a type that the code does not spell here
MENTIONED = 64  # named and never run, as in an annotation
DECORATES = 128  # the module calls it on a definition, which has the same use

BUILTIN = "builtins"  # the `type` of a string, a list or the like

# A definition's traits.
IMPLICIT = 1  # runs unnamed once its class, or else its file, is in use: a constructor, `toString`
TEST = 2  # a test runner calls it
FIXTURE = 4  # a test runner hands it to whatever has a parameter of its name


class Definition:
    """A named thing at the top of a file or in a class. What a function nests is part of it.

    CLASS is anything with members: a struct, an interface, a trait, an enum. TYPE is an alias.
    """

    __slots__ = (
        "bases", "doc", "end", "kind", "line", "name", "parameters", "signature", "traits", "type",
        "uses",
    )  # fmt: skip

    def __init__(
        self,
        name: str,
        kind: str,
        line: int,
        end: int,
        signature: str = "",
        parameters: list[str] | None = None,
        doc: str = "",
        bases: list[str] | None = None,
        type: str = "",
        traits: int = 0,
        uses: dict[str, list[int]] | None = None,
    ) -> None:
        self.name = name  # qualified within the file: `Reader.close`, also for Go's and Rust's
        # From 1, inclusive, with decorators.
        self.kind = kind
        self.line = line
        self.end = end
        self.signature = signature  # one line, with no body
        self.parameters = parameters or []  # their names
        self.doc = doc  # the first line
        self.bases = bases or []  # references to what it extends, implements or embeds
        self.type = type  # a reference to what it holds or returns, if known
        self.traits = traits
        self.uses = uses or {}  # reference: [first line, how]

    def use(self, reference: str, line: int, how: int = 0) -> None:
        """Note a use. It counts as called if any use is, and as anything else if all are."""
        seen = self.uses.get(reference)
        if seen:
            seen[1] = (seen[1] & how) | ((seen[1] | how) & CALLED)
        else:
            self.uses[reference] = [line, how]

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"


class Import:
    """One name that a file binds. Other files can import it from there in turn.

    Import("./io", "read", "load", 1)   import {read as load} from "./io", or its re-export
    Import("./io", "", "io", 1)         the module itself, as `io`
    Import("./io", "*", "", 1)          all of its names
    Import("./io", "", "", 1)           for its effects only
    Import("", "read", "default", 1)    a second name for something in this file
    """

    __slots__ = ("alias", "lazy", "line", "module", "name")

    def __init__(self, module: str, name: str, alias: str, line: int, lazy: bool = False) -> None:
        self.module = module
        self.name = name
        self.alias = alias
        self.line = line
        self.lazy = lazy  # loading this file does not load that one

    def __repr__(self) -> str:
        return f"<import {self.module}:{self.name} as {self.alias}>"


class Outline:
    """`definitions[0]` is `module`, which holds the uses of code outside any definition."""

    def __init__(self) -> None:
        self.module = Definition("", MODULE, 1, 1)
        self.definitions = [self.module]
        self.imports: list[Import] = []
        self.words: set[str] = set()  # other identifiers, such as local variables; optional

    def define(self, definition: Definition) -> Definition:
        self.definitions.append(definition)
        return definition


class Scoping:
    """How far a name is seen, where languages differ."""

    def __init__(
        self,
        *,
        members_in_scope: bool = False,
        members_anywhere: bool = False,
        folder_is_module: bool = False,
        runs_on_import: bool = False,
        duck_typed: bool = False,
    ) -> None:
        self.members_in_scope = members_in_scope  # a method names its class's members bare
        self.members_anywhere = members_anywhere  # a type's methods may stand in other files
        self.folder_is_module = folder_is_module  # a dotted name spells the folder, not the file
        self.runs_on_import = runs_on_import  # a file has top-level code
        self.duck_typed = duck_typed  # nothing marks a method that overrides a library's
