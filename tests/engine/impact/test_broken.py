"""What "Broken now" lists. In each program `<a|b>` is an edit, and `!` ends a line that it breaks."""

import re

import pytest

from support import names

PYTHON = """\
import functools
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, NamedTuple, Protocol
import attrs
from pydantic import BaseModel
from web import inject

def renamed(<a|b>, c=1): ...
def required(a<|, b>): ...
def optional(a<|, b=1>): ...
def fewer(a<, b|>): ...
def by_keyword(a, <|*, >b): ...
def open_ended(<a|b>=1, **rest): ...
@inject
def injected(a<|, db>): ...
@functools.cache
def cached(a<|, b>): ...

class Cart:
    def __init__(self<|, owner>): ...
    def add(self, item<|, count>): ...
    def pay(self<|, tip>): ...
    @classmethod
    def of(cls<|, owner>): ...
    @staticmethod
    def rate(<|country>): ...
class Gift(Cart):
    def add(self, item<|, count>): ...
    def pay(self, tip=0): ...
class Bare:
    <def __init__(self, a): ...|pass>
class Saver(Protocol):
    def save(self<|, force>): ...

@dataclass
class User:
    <name|title>: str
    kinds: ClassVar[int]
    tags: list = field(default_factory=list)
    seen: int = field(init=False)
@dataclass
class Admin(User):
    _: KW_ONLY
    level: int< = 0|>
class Point(NamedTuple):
    x: int
    <|y: int>
@attrs.define
class Secret:
    <_key|_token>: str
class Order(BaseModel):
    <total|amount>: int
    note: str = ""

def use(cart: Cart, saver: Saver, args, options, unknown):
    renamed(a=1) !
    renamed(1, c=2)
    renamed(*args, a=1) !
    renamed(**options)
    required(1) !
    required(*args)
    required(1, **options)
    required()
    optional(1)
    optional()
    fewer(1, 2) !
    by_keyword(1, 2) !
    by_keyword(1, b=2)
    open_ended(a=1)
    injected(1)
    cached(1) !
    (required if args else optional)(1)
    Cart() !
    Gift() !
    cart.add(1) !
    Cart.add(cart, 1) !
    cart.pay()
    Cart.of() !
    cart.rate() !
    unknown.add(1)
    Bare(1) !
    saver.save()
    User(name="x") !
    User("x", [])
    Admin("x") !
    Admin("x", level=1)
    Point(1) !
    Secret(key="k") !
    Secret("k")
    Order(total=1) !
    Order(**options)
"""
TYPESCRIPT = """\
export function required(a: number<|, b: number>) {}
export const fewer = (a: number<, b: number|>) => {}
function optional(a: number<|, b?: number, c = 1, ...rest: number[]>) {}
function renamed(<a|b>: number) {}
function settled(<|a: void>) {}
function overloaded(a: string): void
function overloaded(a: number<|, b: number>): void
function overloaded(...rest: any[]) {}
function tag(<|parts: any, hole: any>) {}
function View(<|props: object>) { return null }
class Cart {
  constructor(<|owner: string>) {}
  add(<|item: string>) {}
}
class Gift extends Cart {}
class Card extends Cart {
  constructor() {
    super() !
  }
}
function use(cart: Cart, args: [number, number]) {
  required(1) !
  required(...args)
  fewer(1, 2) !
  optional(1)
  renamed(1)
  settled()
  overloaded("a")
  tag`a${1}`
  new Cart() !
  new Gift() !
  cart.add() !
  return [<View />]
}
"""
GO = """\
package m
type Point struct {
    X int
    <|Y int>
}
type Cart struct{}
func (c *Cart) Add(<|item int>) {}
func (c Cart) Pay(<a int|b int64>) {}
func required(a int<|, b int>) {}
func variadic(a int<|, rest ...int>) {}
func results() (int<|, int>) { panic(1) }
func use(cart *Cart) {
    required(1) !
    required(results())
    variadic(1)
    cart.Add() !
    Cart.Pay(*cart, 1)
    _ = Point{1} !
    _ = Point{X: 1}
    func() { variadic(1) }()
}
"""
RUST = """\
pub struct User { a: u8, <|b: u8> }
pub struct Debugged { a: u8, <|#[cfg(test)] b: u8> }
pub struct Id(u8<|, u8>);
pub enum Shape { Dot(u8<|, u8>) }
impl User {
    fn add(&self<|, item: u8>) {}
    fn pay(&self, <a: u8|b: u16>) {}
}
fn required(a: u8<|, b: u8>) {}
#[inject::inject]
fn injected(<|db: u8>) {}
fn run(user: User, other: User) {
    required(1); !
    injected();
    user.add(); !
    User::add(&user); !
    user.pay(1);
    User::pay(&user, 1);
    Id(1); !
    Shape::Dot(1); !
    User { a: 1 }; !
    User { a: 1, ..other };
    Debugged { a: 1 };
}
"""
JAVA = """\
record Point(int x<|, int y>) {}
class Bare { <|Bare(int a) {}> }
class Cart {
    Cart(<|int owner>) {}
    void add(int item<|, int count>) {}
    void pay(int a<|, int... rest>) {}
    void rate(int <a|b>) {}
}
class Gift extends Cart {
    Gift() {
        super(); !
    }
    void use(Cart cart) {
        new Cart(); !
        new Bare(); !
        new Point(1); !
        cart.add(1); !
        cart.pay(1);
        cart.rate(1);
    }
}
"""
CSHARP = """\
record Point(int <X|Y>);
class Bare { <|public Bare(int a) {}> }
class Cart {
    public Cart(<|int owner>) {}
    public void Add(int item<|, int count>) {}
    public void Pay(int a<|, int tip = 0>) {}
    public void Rate(int <a|b>) {}
    public void Ship(int a< = 0|>) {}
    void Use(Cart cart) {
        new Cart(); !
        new Bare(); !
        new Point(X: 1); !
        new Point(1);
        cart.Add(1); !
        cart.Pay(1);
        cart.Rate(a: 1); !
        cart.Rate(1);
        cart.Ship(); !
    }
}
"""
JAVASCRIPT = """\
import { required } from './typed'
function loose(a<|, b>) {}
loose(1)
required(1)
"""
_EDIT = re.compile(r"<([^<>|]*)\|([^<>|]*)>")


def edited(project, files):
    texts = {file: text.replace(" !\n", "\n") for file, text in files.items()}
    repo = project({file: _EDIT.sub(r"\1", text) for file, text in texts.items()})
    repo.commit()
    repo.eat(ring="none")
    for file, text in texts.items():
        repo.write(file, _EDIT.sub(r"\2", text))
    return repo


@pytest.mark.parametrize(
    "files",
    [
        {"m.py": PYTHON},
        {"typed.tsx": TYPESCRIPT, "loose.js": JAVASCRIPT},
        {"m.go": GO, "go.mod": "module m\n"},
        {"src/lib.rs": RUST, "Cargo.toml": '[package]\nname = "m"\n'},
        {"Cart.java": JAVA},
        {"Cart.cs": CSHARP},
    ],
    ids=lambda files: next(iter(files)),
)
def test_just_the_calls_that_no_longer_fit_are_broken(project, files):
    lines = {file: text.splitlines() for file, text in files.items()}
    broken = edited(project, files).open().blast(diff="HEAD", limit=0).broken
    assert sorted(lines[row["file"]][row["line"] - 1] for row in broken) == sorted(
        line for each in lines.values() for line in each if line.endswith(" !")
    )


def test_a_misfit_says_why_and_leads_to_its_tests(project):
    repo = edited(
        project,
        {
            "m.py": "from dataclasses import dataclass\n@dataclass\nclass U:\n  a: int\n  <|b: int>\n",
            "test_m.py": "from m import U\ndef test_u(): U(1)\ndef test_other(): ...\n",
        },
    )
    assert repo.json("blast", "--diff")["broken"] == [
        {"id": "test_m://func/test_m.test_u", "file": "test_m.py", "line": 2, "name": "U",
         "text": "U", "edge_type": "calls", "reason": "missing-argument"}
    ]  # fmt: skip
    assert re.search(
        r"Broken now.*\n.*calls U.*missing-argument", repo.run("blast", "--diff").stdout
    )
    assert "missing-argument" in repo.run("blast", "--diff", "--format", "markdown").stdout
    chosen = repo.json("blast", "--diff", "--tests", "--tier", "reached")["rows"]
    assert [row["test"] for row in chosen] == ["test_m.py::test_u"]


@pytest.mark.parametrize("is_file_deleted", [False, True])
def test_each_use_of_a_deleted_class_is_listed_once(project, is_file_deleted):
    repo = edited(
        project,
        {
            "a.py": "<class A:\n  def __init__(self): ...\n  def m(self): ...\n|>",
            "u.py": "import a\nfrom a import A\ndef f(): A()\ndef g(): a.A.m(1)\n",
        },
    )
    if is_file_deleted:
        repo.remove("a.py")
    result = repo.open().blast(diff="HEAD")
    rows = [(row["line"], row["text"]) for row in result.broken]
    assert len(rows) == len(set(rows)) == result.broken_total and {2, 3, 4} <= dict(rows).keys()


BASE = "class Method:\n  def charge(self): ...\n{}def pay(method: Method): method.charge()\n"
CARD = "class Card(Method):\n  def charge(self): return Card\n"


@pytest.mark.parametrize(
    ("in_base", "added", "is_called"),
    [
        ("", CARD, False),
        ("", CARD + "class Visa(Card): ...\n", False),
        ("", CARD + "def new(): return Card()\n", True),
        ("", CARD + "class Visa(Card): ...\nVISA = Visa()\n", True),
        ("", CARD + "SETTING = 'm.Card'\n", True),
        ("", "import web\n@web.register\n" + CARD, True),
        ("  def __init_subclass__(cls): ...\n", CARD, True),
    ],
    ids=["alone", "with an heir", "built", "its heir is built", "named", "decorated", "hooked"],
)
def test_a_new_subclass_takes_calls_only_if_something_may_build_it(
    project, in_base, added, is_called
):
    repo = edited(project, {"m.py": f"{BASE.format(in_base)}<|{added}>"})
    assert ("m.pay" in names(repo.open().blast(diff="HEAD"))) == is_called
