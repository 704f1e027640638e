"""Small projects that several tests read: one in Python, and one in each other language."""

ZOO = {
    "zoo/__init__.py": "from . import animals, feeding, walk\n",
    "zoo/animals.py": """
        class Cat:
            def speak(self): return purr()
            def __len__(self): return 4
        class Dog:
            def speak(self): return "woof"
        class Puppy(Dog):
            def speak(self): return "yip"
        def purr(): return "purr"
        def hear(animal): return animal.speak()
    """,
    "zoo/feeding.py": """
        def hay(): pass
        def water(): pass
        def sweep(): pass
        MENU = {"horse": hay}
        def feed(kind): return MENU[kind]()
    """,
    "zoo/walk.py": """
        class Walker:
            def visit(self, node): return getattr(self, "visit_" + node)()
            def visit_pen(self): pass
    """,
    "tests/conftest.py": """
        import pytest
        from zoo import feeding
        @pytest.fixture
        def trough(): return feeding.water()
    """,
    "tests/yard/conftest.py": """
        import pytest, zoo
        @pytest.fixture(autouse=True)
        def clean(): zoo.feeding.sweep()
    """,
    "tests/yard/test_yard.py": "def test(): pass\n",
    "tests/test_cat.py": "from zoo.animals import *\ndef test(): assert len(hear(Cat()))\n",
    "tests/test_dog.py": "from zoo.animals import Dog, hear\ndef test(): hear(Dog())\n",
    "tests/test_puppy.py": "from zoo.animals import Puppy, hear\ndef test(): hear(Puppy())\n",
    "tests/test_horse.py": "import zoo\ndef test(): zoo.feeding.feed('horse')\n",
    "tests/test_drink.py": "def test(trough): pass\n",
    "tests/test_tour.py": "from zoo.walk import Walker\ndef test(): Walker().visit('pen')\n",
}
JAVA = "src/main/java/org/shop"
PROJECTS = {
    "typescript": {
        "tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}',
        "src/store.ts": "export default class Store {\n  save() {}\n}",
        "src/index.ts": "export {default as Store} from './store.js'",
        "src/cart.tsx": """
            import {Store} from '@/index'
            export const Cart = ({id}, store: Store) => <b>{store.save()}</b>
        """,
        "src/cart.test.tsx": "import {Cart} from './cart'\nit('draws', () => <Cart />)",
        "src/other.test.ts": "it('adds', () => 1 + 1)",
    },
    "commonjs": {
        "store.js": """
            function Store() {}
            Store.prototype.save = function () {}
            module.exports = Store
        """,
        "cart.js": "const Store = require('./store')\nexports.pay = () => new Store().save()",
        "test/cart.js": "const {pay} = require('../cart')\ntest('pays', () => pay())",
        "test/other.js": "test('adds', () => 1 + 1)",
    },
    "go": {
        "go.mod": "module example.org/shop/v2\n",
        "store/store.go": "package store\ntype Store struct{}\nfunc Open() *Store { return nil }",
        "store/save.go": "package store\nfunc (s *Store) save() {}",
        "cart.go": """
            package shop
            import "example.org/shop/v2/store"
            func Pay() { db := store.Open(); db.save() }
        """,
        "cart_test.go": 'package shop\nimport "testing"\nfunc TestPay(t *testing.T) { Pay() }',
        "other_test.go": 'package shop\nimport "testing"\nfunc TestOther(t *testing.T) {}',
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "my-shop"\n',
        "src/lib.rs": "mod store;\npub mod cart;",
        "src/store/mod.rs": "pub struct Store;\nimpl Store { pub fn save(&self) {} }",
        "src/cart.rs": "pub fn pay(db: &super::store::Store) -> bool { db.save(); true }",
        "tests/cart.rs": "#[test]\nfn pays() { assert!(my_shop::cart::pay(todo!())); }",
        "tests/other.rs": "#[test]\nfn adds() {}",
    },
    "java": {
        f"{JAVA}/db/Store.java": "package org.shop.db; public class Store { void save() {} }",
        f"{JAVA}/Cart.java": """
            package org.shop;
            import org.shop.db.*;
            class Cart { Store db; void pay() { db.save(); } }
        """,
        "src/test/java/org/shop/CartTest.java": """
            package org.shop;
            class CartTest { @Test void pays() { new Cart().pay(); } }
        """,
        "src/test/java/org/shop/OtherTest.java": "class OtherTest { @Test void adds() {} }",
    },
}
