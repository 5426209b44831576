"""Input up to the stated limits works, with every pass, and input past them is refused under a cap on memory."""

import pytest

from tests.support.command import limiting, pyopt

PASSES = ["--fuse-consumer", "--affine-licm", "--licm", "--loop-invariant-subset-hoisting"]


def holding(attribute):
    return f'"test.op"() {{a = {attribute}}} : () -> ()\n'


def loops(depth):
    opening = "".join(f"scf.for %i{level} = %n to %n step %n {{\n" for level in range(depth))
    body = '%x = arith.addi %n, %n : index\n"test.use"(%x) : (index) -> ()\n'
    return f"func.func @f(%n: index) {{\n{opening}{body}{'}' * depth}\nreturn }}"


def aliases(depth, body):
    return (
        "#a0 = 1\n"
        + "".join(f"#a{n + 1} = {body.replace('#', f'#a{n}')}\n" for n in range(depth))
        + holding(f"#a{depth}")
    )


NESTED = {
    "loops": loops,
    "regions": lambda depth: '"test.op"() ({' * depth + "}) : () -> ()" * depth,
    "types": lambda depth: holding("tuple<" * depth + ">" * depth),
    "function types": lambda depth: holding("(" * depth + ") -> i1" * depth),
    "arrays": lambda depth: holding("[" * depth + "]" * depth),
    "dictionaries": lambda depth: holding("{a = " * depth + "1" + "}" * depth),
    "expressions": lambda depth: holding(f"affine_map<(i)[s] -> ({'(' * depth}i{' floordiv s)' * depth})>"),
    "locations": lambda depth: holding("loc(" + '"a"(' * depth + '"b"' + ")" * depth + ")"),
    "aliases": lambda depth: aliases(depth, "[#]"),
}


def run_capped(text, *flags):
    return pyopt(*flags, stdin=text.encode(), preexec_fn=limiting("RLIMIT_AS", 2 << 30))


def assert_refused(text, reason):
    done = run_capped(text)
    assert (done.returncode, done.stdout) == (1, b"")
    assert reason in done.stderr.decode().splitlines()[0]
    assert len(done.stderr) < 3000


@pytest.mark.parametrize("kind", NESTED)
def test_a_thousand_levels_work(kind):
    done = run_capped(NESTED[kind](1000), *PASSES, "--verify-roundtrip")
    assert (done.returncode, done.stderr) == (0, b"")
    assert len(done.stdout) > 2000


@pytest.mark.parametrize("kind", NESTED)
def test_far_more_levels_are_refused(kind):
    assert_refused(NESTED[kind](20_000), "nested 1024 deep at most")


def test_aliases_that_double_are_refused():
    assert_refused(aliases(100, "[#, #]"), "longer than the input")


def test_a_long_alias_with_many_uses_is_refused():
    assert_refused(aliases(19, "[#, #]") + holding("#a19") * 2000, "spelled out at each use")


def test_integers_have_a_widest_type_and_a_longest_literal():
    assert b"-1 : i16777215" in run_capped(holding("-1 : i16777215")).stdout
    assert_refused(holding("i16777216"), "bits wide at most")
    assert_refused(holding("9" * 5000), "digits at most")


def test_a_splat_of_a_huge_shape_is_not_expanded():
    splat = "dense<1.000000e+00> : tensor<1000000x1000000x1000000xf32>"
    assert splat.encode() in run_capped(f"%0 = arith.constant {splat}", *PASSES).stdout
