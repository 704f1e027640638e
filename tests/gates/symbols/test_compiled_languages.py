import pytest

from tests.gates.symbols.languages import assert_exactly_the_marked, judge, places

GO = {
    "go.mod": "module example.org/shop\n\ngo 1.22\n\nrequire (\n\texample.org/dep v1.0.0 // x\n)\n",
    "store/store.go": """
        package store
        type Store struct{ Size int }
        type Wrapped struct{ error }
        func Open() *Store { return nil }
        func (s *Store) Close() {}
    """,
    "store/linux.go": "//go:build linux\n\npackage store\n\nfunc OnLinux() {}\n",
    "user.go": 'package main\nimport "example.org/shop/store"\nvar _ = store.Open\n',
}
RUST = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n[dependencies]\n'
    'serde-json = "1"\nmd-5 = "1"\n',
    "src/lib.rs": "pub mod store;\nmod made;\nmod app;\npub use store::Store;\n",
    "src/store.rs": """
        #[derive(Debug, Clone)]
        pub struct Store;
        pub enum Tone { Dark }
        impl Store { pub fn close(&self) {} }
        pub fn open() {}
    """,
    "src/made.rs": "macro_rules! wrap { ($t:tt) => { other::mock!($t); } }\nwrap!(Thing);\n",
    "src/app.rs": "",
    "tests/user.rs": "use shop::store::open;\n",
}
MAIN = "src/main/java/org/shop"
JAVA = {
    "pom.xml": "<project><groupId>org.shop</groupId></project>",
    f"{MAIN}/store/Store.java": """
        package org.shop.store;
        public class Store extends Base { public static Store open() { return null; } }
    """,
    f"{MAIN}/store/Base.java": "package org.shop.store; class Base { public void close() {} }",
    f"{MAIN}/store/Items.java": "package org.shop.store; class Items extends java.util.Stack {}",
    f"{MAIN}/User.java": """
        package org.shop;
        import org.shop.store.Store;
        class User { Object store = Store.open(); }
    """,
}


def test_go(repo):
    repo.commit(GO)
    source = """
        package main
        import (
            "fmt"
            "example.org/dep/sub"
            "example.org/other" // undeclared-package example.org/other
            "example.org/shop/stores" // missing-module stores
            "example.org/shop/store"
        )
        type Set[T any] struct{ first T }
        func (s *Set[K]) Add(item K) { s.Grow() } // missing-attribute Grow
        func run(db *store.Store, w store.Wrapped, each func()) {
            store.OnLinux(); db.Close(); w.Error(); each(); sub.Any(); fmt.Println(len(""), db.Size)
            store.Opened() // missing-attribute Opened
            db.Flush() // missing-attribute Flush
            var _ store.Options // missing-attribute Options
            invented() // undefined-name invented
        }
        func same(store *store.Store) store.Store { store.Close() }
        func shadowed() { store := sub.New(); store.Anything(); shadowed() }
    """
    verdict = assert_exactly_the_marked(repo, {"main.go": source})
    assert "did you mean Open?" in [finding.fix for finding in verdict.errors]


def test_rust(repo):
    repo.commit(RUST)
    source = """
        use crate::store::{self, Tone, Shelf}; // missing-import Shelf
        use crate::{Store, made::MockThing};
        use serde_json::Value;
        use md5::Md5;
        use serde::Serialize; // undeclared-package serde
        use rand::Rng; // undeclared-package rand
        mod absent; // missing-module absent
        fn run(each: fn()) {
            each(); drop(store::open()); u8::max_value();
            Store::clone(&Store); Store::close(&Store);
            store::opened(); // missing-attribute opened
            Tone::Light; // missing-attribute Light
            Store::create(); // missing-attribute create
            invented(); // undefined-name invented
        }
        struct App;
        impl App { fn go(&self) { self.go(); self.stop() } } // missing-attribute stop
        #[derive(Parser)]
        struct Args;
        impl Args { fn go() { Self::parse(); } }
        mod tests {
            use super::{run, walk}; // missing-import walk
        }
    """
    assert_exactly_the_marked(repo, {"src/app.rs": source})


def test_rust_2015_paths_start_at_the_root(repo):
    repo.commit(RUST | {"Cargo.toml": '[package]\nname = "shop"\n'})
    assert not judge(repo, {"src/app.rs": "use store::Store;"}).findings


def test_java(repo):
    repo.commit(JAVA)
    source = """
        package org.shop;
        import java.util.List;
        import org.shop.store.Store;
        import org.shop.store.Items;
        import org.shop.store.Shelf; // missing-import Shelf
        import org.shop.stores.Thing; // missing-module stores
        import com.acme.Tool; // undeclared-package com.acme
        import static org.shop.store.Store.shut; // missing-import shut
        class App {
            enum Tone { DARK }
            record Point(int x) {}
            Store kept;
            void run(Store store, Items items, Point point) {
                store.close(); items.push(1); point.x(); Tone.values(); toString();
                store.flush(); // missing-attribute flush
                kept.clear(); // missing-attribute clear
                Store.create(); // missing-attribute create
                Object tone = Tone.LIGHT; // missing-attribute LIGHT
                invented(); // missing-attribute invented
                new Thread() { public void run() { interrupt(); } };
            }
            void other(List<String> all) { all.forEach(store -> store.trim()); }
        }
    """
    assert_exactly_the_marked(repo, {f"{MAIN}/App.java": source})


def test_a_java_library_may_come_with_another(repo):
    pom = "<project><dependency><groupId>org.big</groupId></dependency></project>"
    repo.commit(JAVA | {"pom.xml": pom})
    source = "package org.shop;\nimport org.big.Api;\nimport com.acme.Tool;\nclass App {}"
    verdict = judge(repo, {f"{MAIN}/App.java": source})
    assert [(f.severity, f.symbol) for f in verdict.findings] == [("warning", "com.acme")]


def test_go_code_that_git_ignores_may_hold_anything(repo):
    repo.commit(GO | {".gitignore": "*.pb.go\n"})
    source = 'package main\nimport "example.org/shop/api"\nvar _ Generated\n'
    assert not judge(repo, {"main.go": source}).errors


@pytest.mark.parametrize(
    ("project", "home", "name", "user"),
    [
        (GO, "store/store.go", "Open", "user.go"),
        (RUST, "src/store.rs", "open", "tests/user.rs"),
        (JAVA, f"{MAIN}/store/Store.java", "open", f"{MAIN}/User.java"),
    ],
)
def test_users_of_a_renamed_function(repo, project, home, name, user):
    repo.commit(project)
    errors = judge(repo, {home: project[home].replace(name, f"{name}2")}).errors
    assert [(path, symbol) for path, _, _, symbol in places(errors)] == [(user, name)]
    assert errors[0].fix == f"did you mean {name}2?"


def test_a_crate_that_is_dropped_while_still_used(repo):
    package = '[package]\nname = "shop"\n[dependencies]\n'
    repo.commit({"Cargo.toml": f'{package}regex = "1"\n', "src/lib.rs": "use regex::Regex;\n"})
    [finding] = repo.stage({"Cargo.toml": package}).json("symbols")["findings"]
    assert (finding["rule"], finding["path"]) == ("undeclared-package", "src/lib.rs")
