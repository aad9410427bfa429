"""Small projects that are grown at random from a grammar, and edited by growing a part again.

A grammar maps a symbol to its alternatives, in which `$name` stands for another symbol. With

    {"item": ["func $func() $type"], "func": ["Make", "Load"], "type": ["Alpha", "Beta"]}

an edit may turn `func Make() Alpha` into `func Make() Beta`. There are few names, so that files
meet each other's often. A file with many uses is bound again after almost any edit, which would
hide a read that is not recorded, so there are also probes: files of one use, which no edit touches.
The code need not compile. `grammars.py` has one for each language.
"""

import re
from dataclasses import dataclass

_SYMBOL = re.compile(r"\$([a-z_]+)")
_ITEMS_IN_A_FILE = 1
PROBES_OF_A_KIND = 12


@dataclass(frozen=True)
class Language:
    rules: dict  # `item` is a declaration, and `uses` the code with which each file ends
    sources: (
        dict  # each path that a source file may have -> what such a file begins with, and declares
    )
    probes: dict  # a path with `{}` for a number -> content
    others: dict  # manifests and the like: path -> content


class Tree:
    def __init__(self, random, rules, alternatives, symbol=""):
        self.symbol = symbol
        self._random, self._rules, self._alternatives = random, rules, alternatives
        self.grow()

    def make_usual(self):
        """The first alternative is the one with which the project fits together."""
        self.grow(self._alternatives[0])
        for child in self._children:
            child.make_usual()

    def grow(self, template=None):
        self._template = self._random.choice(self._alternatives) if template is None else template
        symbols = _SYMBOL.findall(self._template)
        self._children = [
            Tree(self._random, self._rules, self._rules[each], each) for each in symbols
        ]

    def subtrees(self):
        return [self, *(each for child in self._children for each in child.subtrees())]

    def __str__(self):
        children = iter(self._children)
        return _SYMBOL.sub(lambda _: str(next(children)), self._template)


@dataclass
class Source:
    head: Tree
    items: list
    uses: Tree
    padding: int = 0
    is_broken: bool = False

    def __str__(self):
        text = "\n" * self.padding + "\n".join(map(str, [self.head, *self.items, self.uses]))
        return text[: len(text) // 2] if self.is_broken else text + "\n"


class GrownProject:
    def __init__(self, random, repo, language):
        self._random, self._repo, self._language = random, repo, language
        self._written = {}
        self._others = {path: self._tree(content) for path, content in language.others.items()}
        self._probes = {
            path.format(number): self._tree(content)
            for path, content in language.probes.items()
            for number in range(PROBES_OF_A_KIND)
        }
        self._sources = {path: self._source(path) for path in language.sources}
        for manifest in self._others.values():
            manifest.make_usual()

    def edit(self):
        often = [
            self.change_word,
            self.change_head,
            self.add_item,
            self.remove_item,
            self.move_item,
        ]
        seldom = [
            self.add_file,
            self.delete_file,
            self.move_file,
            self.swap_files,
            self.shift_lines,
        ]
        seldom += [self.break_or_mend, self.change_manifest, self.add_or_delete_manifest]
        chosen = self._random.choice([*often, *seldom, *[self.change_one_kind_of_word] * 8])
        if len(self._sources) < 3:
            chosen = self.add_file
        chosen()
        return chosen.__name__

    def write(self):
        files = {
            path: str(each) for path, each in (self._sources | self._others | self._probes).items()
        }
        for path in self._written.keys() - files.keys():
            self._repo.remove(path)
        for path, text in files.items():
            if self._written.get(path) != text:
                self._repo.write(path, text.encode())
        self._written = files

    def _tree(self, template):
        return Tree(self._random, self._language.rules, [template])

    def _source(self, path):
        items = [self._tree("$item") for _ in range(_ITEMS_IN_A_FILE)]
        return Source(self._tree(self._language.sources[path]), items, self._tree("$uses"))

    def _key_of(self, table):
        return self._random.choice(sorted(table))

    def _some(self):
        return self._sources[self._key_of(self._sources)]

    def _grow_a_part(self, tree):
        before = str(tree)
        for _ in range(10):
            if str(tree) == before:
                self._random.choice(tree.subtrees()).grow()

    def _taken_item(self):
        items = self._some().items
        return items.pop(self._random.randrange(len(items))) if items else self._tree("$item")

    def _insert(self, item):
        items = self._some().items
        items.insert(self._random.randint(0, len(items)), item)

    def change_word(self):
        for item in self._some().items[:3]:
            self._grow_a_part(item)

    def change_head(self):
        self._grow_a_part(self._some().head)

    def change_one_kind_of_word(self):
        """Such as the names of methods, in all files: much changes, but only in one respect."""
        trees = [tree for source in self._sources.values() for tree in source.head.subtrees()]
        symbol = self._random.choice(trees).symbol
        for tree in trees:
            if symbol and tree.symbol == symbol and self._random.random() < 0.3:
                tree.grow()

    def add_item(self):
        self._insert(self._tree("$item"))

    def remove_item(self):
        self._taken_item()

    def move_item(self):
        self._insert(self._taken_item())

    def add_file(self):
        path = self._key_of(self._language.sources)
        self._sources[path] = self._source(path)

    def delete_file(self):
        del self._sources[self._key_of(self._sources)]

    def move_file(self):
        """Its package or namespace may be left as it was."""
        source = self._sources.pop(self._key_of(self._sources))
        path = self._key_of(self._language.sources)
        if self._random.random() < 0.5:
            source.head = self._tree(self._language.sources[path])
        self._sources[path] = source

    def swap_files(self):
        """For migrations, this changes their order."""
        one, other = self._random.sample(sorted(self._sources), 2)
        self._sources[one], self._sources[other] = self._sources[other], self._sources[one]

    def shift_lines(self):
        self._some().padding += 1

    def break_or_mend(self):
        self._some().is_broken ^= True

    def change_manifest(self):
        if self._others:
            self._grow_a_part(self._others[self._key_of(self._others)])

    def add_or_delete_manifest(self):
        path = self._key_of(self._language.others)
        if not self._others.pop(path, None):
            self._others[path] = self._tree(self._language.others[path])
