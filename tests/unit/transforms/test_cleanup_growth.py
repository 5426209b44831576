"""--canonicalize does work in proportion to its input, and prints no more than that, on inputs made to prevent it.

Work is counted in calls, Python's and C's, so the machine's speed and load do not matter.
"""

import sys

import pytest

import pyopt


def function(arguments, lines, results):
    names, types = (", ".join(column) for column in zip(*results, strict=True))
    return "\n".join([f"func.func @f({arguments}) -> ({types}) {{", *lines, f"return {names} : {types}", "}"])


def generate_chain(count, reads):
    lines = []
    for at in range(count):
        extracts = [f"%e{read} = tensor.extract %g{at}[%i] : tensor<8xf32>" for read in range(reads)]
        total = f"%s = arith.addf %e0, %e{reads - 1} : f32"
        lines += [f"%g{at + 1} = tensor.generate {{ ^bb0(%i: index):", *extracts, total]
        lines.append("tensor.yield %s : f32 } : tensor<8xf32>")
    lines.append(f"%r = tensor.extract %g{count}[%n] : tensor<8xf32>")
    return function("%g0: tensor<8xf32>, %n: index", lines, [("%r", "f32")])


def generates_read_once(count):
    return generate_chain(count, 1)


def generates_read_twice(count):
    return generate_chain(count, 2)


def constant(count, kind):
    return f"%v0 = arith.constant dense<{[float(at) for at in range(count)]}> : {kind}<{count}xf32>"


def extracts(count, vector):
    lines = [f"%e{at} = vector.extract {vector}[{at}] : f32 from vector<{count}xf32>" for at in range(count)]
    return lines, [(f"%e{at}", "f32") for at in range(count)]


def extracts_from_constant(count):
    lines, results = extracts(count, "%v0")
    return function("", [constant(count, "vector"), *lines], results)


def extracts_from_inserts(count):
    inserts = [f"%v{at + 1} = vector.insert %x, %v{at}[{at}] : f32 into vector<{count}xf32>" for at in range(count)]
    lines, results = extracts(count, f"%v{count}")
    return function(f"%v0: vector<{count}xf32>, %x: f32", [*inserts, *lines], results)


def inserts_into_constant(count):
    type_ = f"vector<{count}xf32>"
    lines = [f"%v{at + 1} = vector.insert %x, %v{at}[{at}] : f32 into {type_}" for at in range(count)]
    results = [(f"%v{at + 1}", type_) for at in range(count)]
    return function("", [constant(count, "vector"), "%x = arith.constant -1.0 : f32", *lines], results)


def arithmetic_on_constant(count):
    type_ = f"tensor<{count}xf32>"
    lines = [f"%v{at + 1} = arith.addf %v{at}, %v0 : {type_}" for at in range(count)]
    return function("", [constant(count, "tensor"), *lines], [(f"%v{at + 1}", type_) for at in range(count)])


def reshapes_of_constant(count):
    types = [f"tensor<{count}x1xf32, {at}>" for at in range(count)]
    reshape = f"tensor.expand_shape %v0 [[0, 1]] output_shape [{count}, 1] : tensor<{count}xf32> into"
    lines = [f"%r{at} = {reshape} {type_}" for at, type_ in enumerate(types)]
    return function("", [constant(count, "tensor"), *lines], [(f"%r{at}", type_) for at, type_ in enumerate(types)])


def shifting_loop(count, body, yielded, results):
    """A loop with `count` carried values, which all start as %x."""
    types, carried = ", ".join(["index"] * count), ", ".join(f"%a{at} = %x" for at in range(count))
    loop = [f"%r:{count} = scf.for %i = %x to %n step %n iter_args({carried}) -> ({types}) {{", *body]
    end = [f"scf.yield {', '.join(yielded)} : {types}", "}"]
    return function("%x: index, %n: index, %m: memref<index>", loop + end, results)


def dead_carried_values(count):
    """Each is used only to compute the next, and the last is not used."""
    body = [f"%b{at} = arith.muli %a{at}, %i : index" for at in range(count - 1)]
    body.append("memref.store %i, %m[] : memref<index>")
    return shifting_loop(count, body, ["%i", *[f"%b{at}" for at in range(count - 1)]], [("%x", "index")])


def unchanging_carried_values(count):
    """Each takes over the next, and the last never changes."""
    yielded = [f"%a{min(at + 1, count - 1)}" for at in range(count)]
    return shifting_loop(count, [], yielded, [(f"%r#{at}", "index") for at in range(count)])


def carried_values_that_fold_in_turn(count):
    """Each is seen to be unchanging only when an op on the one before it has folded."""
    body = [f"%b{at} = arith.maxsi %a{at}, %x : index" for at in range(count - 1)]
    yielded = ["%a0", *[f"%b{at}" for at in range(count - 1)]]
    return shifting_loop(count, body, yielded, [(f"%r#{at}", "index") for at in range(count)])


def dead_while_values(count):
    types = ", ".join(["index"] * count)
    before, after = ([f"%{letter}{at}" for at in range(count)] for letter in "ab")
    lines = [
        f"%r:{count} = scf.while ({', '.join(f'{name} = %x' for name in before)}) : ({types}) -> ({types}) {{",
        "%more = memref.load %m[] : memref<i1>",
        f"scf.condition(%more) {', '.join(before)} : {types}",
        f"}} do {{ ^bb0({', '.join(f'{name}: index' for name in after)}):",
        "memref.store %c, %m[] : memref<i1>",
        f"scf.yield {', '.join(['%y', *after[:-1]])} : {types} }}",
    ]
    return function("%x: index, %y: index, %c: i1, %m: memref<i1>", lines, [("%x", "index")])


def folds_in_a_scope(count):
    lines = ["%zero = arith.constant 0 : index", "memref.alloca_scope {"]
    lines += [f"%v{at + 1} = arith.addi %v{at}, %zero : index" for at in range(count)]
    lines += [f"memref.store %v{at}, %m[] : memref<index>" for at in range(count)]
    lines += ["%t = memref.alloca() : memref<index>", "memref.copy %t, %m : memref<index> to memref<index>", "}"]
    lines.append("%r = memref.load %m[] : memref<index>")
    return function("%v0: index, %m: memref<index>", lines, [("%r", "index")])


def calls_to_canonicalize(module, options):
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += event in ("call", "c_call")

    sys.setprofile(count)
    try:
        module.run(f"canonicalize{options}")
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    ("program", "options"),
    [
        (generates_read_once, ""),
        (generates_read_twice, ""),
        (generates_read_twice, "{top-down=false}"),
        (extracts_from_constant, ""),
        (extracts_from_inserts, ""),
        (inserts_into_constant, ""),
        (arithmetic_on_constant, ""),
        (reshapes_of_constant, ""),
        (dead_carried_values, ""),
        (unchanging_carried_values, ""),
        (carried_values_that_fold_in_turn, ""),
        (dead_while_values, ""),
        (folds_in_a_scope, ""),
    ],
)
def test_three_times_the_input_takes_about_three_times_the_work(program, options):
    pyopt.parse(program(2)).run("canonicalize")  # Loads the rules.
    small, large = pyopt.parse(program(100)), pyopt.parse(program(300))
    size = len(str(large))
    assert calls_to_canonicalize(large, options) < 4 * calls_to_canonicalize(small, options)
    assert len(str(large)) < 5 * size


@pytest.mark.parametrize("program", [dead_carried_values, unchanging_carried_values])
def test_a_cascade_of_carried_values_ends_in_one_sweep(program):
    module = pyopt.parse(program(300))
    module.run("canonicalize{max-iterations=1}")
    assert not any(loop.results for loop in module.walk("scf.for"))


def test_nothing_is_computed_on_a_very_wide_integer(monkeypatch):
    from pyopt.dialects.arith.folds import integers

    monkeypatch.setitem(integers._MATH, pyopt.op_definition("arith.muli"), lambda *numbers: pytest.fail("computed"))
    lines = ["%a = arith.constant -3 : i16777215", "%r = arith.muli %a, %a : i16777215"]
    module = pyopt.parse(function("", lines, [("%r", "i16777215")]))
    module.run("canonicalize")
    assert len(list(module.walk("arith.muli"))) == 1
