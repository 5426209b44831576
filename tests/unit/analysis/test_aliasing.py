"""Which memrefs may share memory, and which effects conflict."""

import pytest

import pyopt
from pyopt.analysis.aliasing import MAX_ROOTS, Aliasing
from pyopt.ir.effects import Effect, EffectKind, effects_within

M = "memref<4xf32>"


def read(body):
    """The values of a function with this body, by name."""
    module = pyopt.parse(
        f"""memref.global @g : {M}
        memref.global @h : {M}
        func.func private @take({M}) -> {M}
        func.func @f(%a: {M}, %b: {M}, %own: {M} {{llvm.noalias}}, %c: i1, %x: f32) {{
          %g = memref.get_global @g : {M}
          %h = memref.get_global @h : {M}
          %local = memref.alloc() : {M}
          {body}
          return
        }}""",
        allow_unknown_ops=True,
    )
    blocks = [block for op in module.walk() for region in op.regions for block in region.blocks]
    values = [value for block in blocks for value in (*block.arguments, *(r for op in block for r in op.results))]
    return {value.name: value for value in values}


def may_alias(body, first, second, **options):
    values, aliasing = read(body), Aliasing(**options)
    first, second = values[first], second and values[second]
    assert aliasing.may_alias(first, second) == aliasing.may_alias(second, first)
    return aliasing.may_alias(first, second)


@pytest.mark.parametrize(
    ("first", "second", "by_default", "with_noalias_args"),
    [
        ("%a", "%a", True, True),
        ("%a", "%b", True, False),
        ("%a", "%own", False, False),
        ("%a", "%g", True, True),
        ("%a", "%local", False, False),
        ("%own", "%g", False, False),
        ("%g", "%h", False, False),
        ("%own", None, True, True),
        ("%g", None, True, True),
        ("%local", None, False, False),
    ],
)
def test_roots(first, second, by_default, with_noalias_args):
    assert may_alias("", first, second) == by_default
    assert may_alias("", first, second, noalias_args=True) == with_noalias_args


@pytest.mark.parametrize(
    "body",
    [
        f"%v = arith.select %c, %local, %g : {M}",
        f"%v = scf.if %c -> {M} {{ scf.yield %local : {M} }} else {{ scf.yield %g : {M} }}",
        f"%v = affine.for %i = 0 to 2 iter_args(%t = %local) -> {M} {{ affine.yield %g : {M} }}",
        f"""%v = scf.while (%t = %local) : ({M}) -> {M} {{ scf.condition(%c) %t : {M} }}
            do {{ ^body(%u: {M}): scf.yield %g : {M} }}""",
        f"%s = arith.select %c, %local, %g : {M}  %v = memref.cast %s : {M} to memref<?xf32>",
    ],
)
def test_a_choice_is_each_of_its_options_and_nothing_else(body):
    answers = [may_alias(body, "%v", other) for other in ("%local", "%g", "%h", "%own")]
    assert answers == [True, True, False, False]
    assert not may_alias(body, "%local", None)


@pytest.mark.parametrize(
    ("use", "escapes"),
    [
        (f"%r = func.call @take(%local) : ({M}) -> {M}", True),
        (f"%s = arith.select %c, %local, %a : {M}  %r = func.call @take(%s) : ({M}) -> {M}", True),
        (f"%box = memref.alloca() : memref<{M}>  memref.store %local, %box[] : memref<{M}>", True),
        (f"%p = memref.extract_aligned_pointer_as_index %local : {M} -> index", True),
        (f"%t = bufferization.to_tensor %local : {M} to tensor<4xf32>", True),
        (f'"other.spawn"() ({{ affine.store %x, %local[0] : {M}  "other.end"() : () -> () }}) : () -> ()', True),
        (f"cf.br ^next(%local : {M})  ^next(%passed: {M}):", True),
        (f"memref.copy %local, %a : {M} to {M}  memref.dealloc %local : {M}", False),
        (f"linalg.fill ins(%x : f32) outs(%local : {M})  %n = memref.rank %local : {M}", False),
    ],
)
def test_a_local_buffer_is_out_of_reach_until_it_escapes(use, escapes):
    assert may_alias(use, "%local", None) == escapes


def test_distinct_objects_separates_its_results_from_each_other_only():
    body = f"%p, %q = memref.distinct_objects %a, %b : {M}, {M}"
    assert [may_alias(body, "%p", other) for other in ("%q", "%a", "%b", "%g")] == [False, True, True, True]


def test_a_promise_does_not_outlive_its_iteration():
    body = f"""%r:3 = affine.for %i = 0 to 4 iter_args(%s = %a, %t = %b, %old = %local) -> ({M}, {M}, {M}) {{
        %p, %q = memref.distinct_objects %s, %t : {M}, {M}
        affine.yield %t, %s, %p : {M}, {M}, {M}
    }}"""
    assert not may_alias(body, "%p", "%q")
    assert may_alias(body, "%old", "%q")


def test_too_many_roots_count_as_anything():
    steps = [
        f"%m{n} = memref.alloc() : {M}  %s{n + 1} = arith.select %c, %m{n}, %s{n} : {M}" for n in range(MAX_ROOTS + 1)
    ]
    body = f"%s0 = memref.alloc() : {M}\n" + "\n".join(steps)
    assert may_alias(body, f"%s{MAX_ROOTS + 1}", "%m0")
    assert not may_alias(body, "%s3", "%m5")


def test_effects_conflict_unless_both_read_or_the_buffers_differ():
    values = read(f"""%load_a = affine.load %a[0] : {M}
        %load_local = affine.load %local[0] : {M}
        %write_b = affine.for %i = 0 to 1 iter_args(%t = %x) -> f32 {{
          affine.store %x, %b[0] : {M}
          affine.yield %t : f32
        }}
        %call = func.call @take(%a) : ({M}) -> {M}""")

    def conflict(first, second):
        return Aliasing().conflict(effects_within(values[first].op), effects_within(values[second].op))

    assert conflict("%load_a", "%write_b") and conflict("%call", "%load_a") and conflict("%call", "%call")
    assert not conflict("%load_a", "%load_a")
    assert not conflict("%load_local", "%write_b")
    assert not conflict("%load_local", "%call")


@pytest.mark.parametrize("kind", EffectKind)
def test_an_observable_effect_keeps_its_order_with_all_but_reads_and_allocations(kind):
    local = Effect(kind, read("")["%local"])
    expected = kind not in (EffectKind.READ, EffectKind.ALLOCATE)
    assert Aliasing().conflict([Effect(EffectKind.OBSERVABLE)], [local]) == expected
