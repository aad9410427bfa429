"""What is deprecated in each language, and the uses of it."""

from support import make_environment

# Whatever is named `old...` is deprecated, and nothing else is.
MARKED = {
    "marks.py": """
        import logging
        import warnings
        from typing import overload
        from warnings import warn
        from typing_extensions import deprecated as going
        from toolkit import deprecated, deprecated_params, util
        from functools import cache as deprecate

        class Removed(PendingDeprecationWarning): ...

        @going("Use another")
        class OldClass:
            def member(self): ...
        @deprecated
        def old_by_library(): ...
        @deprecated_params("a")
        def with_a_deprecated_parameter(a): ...
        @deprecate
        def only_spelled_so(): ...

        def old_by_subclass():
            "Will return one."
            warn("Going", category=Removed)
            return 1
        def old_by_message():
            warnings.warn("This is deprecated", FutureWarning)
        def old_by_helper():
            util.warn_deprecated("Going")
            return 1
        def warns_of_something_else():
            warnings.warn("Slow", RuntimeWarning)
        def logs():
            logging.warning("This is deprecated")
        def warns_sometimes(a):
            if a:
                warn("Going", DeprecationWarning)
        def may_leave_first(a):
            if a:
                return
            warn("Going", DeprecationWarning)
        def complain(message):
            warn(message, DeprecationWarning)
        def wrap(function):
            def wrapper():
                warn("Going", DeprecationWarning)
                return function()
            return wrapper

        def old_by_doc():
            '''Does it.

            .. deprecated:: 2.0
                Use the `fast` option of another.
            '''
        def doc_of_a_parameter(strict):
            '''Does it.

            :param strict: Whether to.

                .. deprecated:: 2.0

            .. deprecated:: 2.0
                The ``strict`` parameter will be removed.

            .. deprecated:: 2.0 The :func:`.doc_of_a_parameter` function now needs an item.
            '''

        @overload
        def one_overload(a: int): ...
        @overload
        @going("Pass a number")
        def one_overload(a: str): ...
        def one_overload(a): ...
        @overload
        def old_behind_overloads(a: int): ...
        @overload
        def old_behind_overloads(a: str): ...
        @going("Use another")
        def old_behind_overloads(a): ...
    """,
    "old_module.py": "import warnings\nwarnings.warn('Going', DeprecationWarning)\n",
    "web/marks.ts": """
        /** @deprecated Use another. */
        export const oldArrow = () => 1;
        /** Says nothing of `@deprecated`.
         * @param a - @deprecated
         */
        export function parameter(a: number) {}
        /** @deprecated */
        export function oneOverload(a: string): void;
        export function oneOverload(a: number): void;
        export function oneOverload(a: unknown) {}
        export interface Shape {
          /** @deprecated */
          oldField: number;
          /** @deprecated */
          oldOverloads(a: string): void;
          /** @deprecated */
          oldOverloads(a: number): void;
        }
        /** @deprecated */
        export type OldAlias = Shape;
    """,
    "go/go.mod": "module example.com/marks\n",
    "go/marks.go": """
        package marks

        // OldFunc does it.
        //
        // Deprecated: Use another.
        func OldFunc() {}

        // Current replaces what is marked
        // Deprecated: in the docs.
        func Current() {}

        // Deprecated: Use others.
        const (
            OldInGroup = 1
        )

        type Shape struct {
            // Deprecated: Use another.
            OldField int
            Field int
        }
    """,
    "java/Marks.java": """
        class Marks {
            @Deprecated(since = "2") void oldAnnotated() {}
            /** Does it.
             * @deprecated Use another. */
            int oldField;
            @Override public String toString() { return ""; }
            enum Size { @Deprecated OLD_SIZE, SIZE }
        }
    """,
    "cs/Marks.cs": """
        class Marks {
            [Serializable, System.Obsolete("Use another")] class OldClass { void Member() {} }
            [Obsolete] public int OldProperty { get; set; }
            [ObsoleteSoon] void Current() {}
            enum Size { [Obsolete] OldSize, Size }
        }
    """,
    "rs/Cargo.toml": '[package]\nname = "marks"\n',
    "rs/src/lib.rs": """
        #[deprecated(note = "Use another")]
        /// Does it.
        #[inline]
        pub fn old_function() {}
        #[allow(deprecated)]
        pub fn current() {}
        pub struct Shape { #[deprecated] pub old_field: u8, pub field: u8 }
    """,
    "marks.proto": """
        syntax = "proto3";
        message OldMessage { option deprecated = true; }
        message Shape {
          int32 old_field = 1 [json_name = "a", deprecated = true];
          int32 field = 2 [deprecated = false];
        }
        enum Size { SIZE = 0; OLD_SIZE = 1 [deprecated = true]; }
        service Shapes { rpc OldCall(Shape) returns (Shape) { option deprecated = true; } }
    """,
}


def test_each_language_marks_what_is_deprecated(project):
    repo = project(MARKED)
    repo.eat(ring="none")
    rows = repo.select("SELECT language, name, deprecated FROM nodes")
    assert [row for row in rows if row[2] != row[1].lower().startswith("old")] == []
    marking = {language for language, _, deprecated in rows if deprecated}
    assert marking == {"python", "typescript", "go", "java", "csharp", "rust", "proto"}


def test_health_lists_the_uses_and_follows_edits(project, tmp_path):
    library = "from warnings import deprecated\n@deprecated('No')\ndef send(): ...\n"
    files = {
        "errors.py": "class Going(UserWarning): ...\n",
        "tax.py": """
            import warnings
            from errors import Going
            from postal import send
            def rate():
                warnings.warn("Use another", Going)
                send()
        """,
        "cart.py": "from tax import rate\ndef total(): return rate() + rate()\n",
    }
    repo = project(files)
    repo.eat(site_packages=make_environment(tmp_path / "env", {"postal.py": library}))

    def uses():
        rows = repo.json("health", "deprecated_uses")["rows"]
        return [(row["file"], row["line"], row["detail"]) for row in rows]

    assert uses() == [("tax.py", 7, "calls postal.send")]
    assert repo.run("explain", "postal.send").stdout.splitlines()[0].endswith("  deprecated")
    repo.write("errors.py", "class Going(DeprecationWarning): ...\n")
    assert uses() == [("cart.py", 2, "calls tax.rate")]
    assert repo.rows() == repo.rows_from_scratch()


def test_a_stub_follows_its_source_and_an_overload_stands_alone(project):
    java = """
        class Tax {
            @Deprecated int rate(String country) { return 1; }
            int rate(int year) { return 1; }
            int current() { return rate(2020); }
            int former() { return rate("de"); }
        }
    """
    repo = project(
        {
            "Tax.java": java,
            "tax.pyi": "def rate() -> int: ...\n",
            "tax.py": "def rate():\n    '.. deprecated:: 2'\n",
            "cart.py": "import tax\ndef total(): return tax.rate()\n",
        }
    )
    repo.eat(ring="none")
    users = repo.column("SELECT n.name FROM deprecated_uses JOIN nodes n USING (id) ORDER BY 1")
    assert users == ["former", "total"]
