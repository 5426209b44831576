"""Affine maps, in ops of their own and as bounds, conditions and subscripts."""

from tests.random.builder import listed
from tests.random.untidy_programs.function import BUFFER, nesting


def expression(f, depth=2):
    if not depth or f.chance(0.2):
        return f.random.choice(["d0", "d1", "s0", str(f.random.randint(-3, 9))])
    operator = f.random.choice(["+", "+", "-", "*", "floordiv", "ceildiv", "mod"])
    right = expression(f, depth - 1) if operator in "+-" else f.random.choice([2, 3, 4, 8, "s1"])
    return f"({expression(f, depth - 1)} {operator} {right})"


def operands(f):
    """For two dimensions and two symbols, of which the last is positive."""
    symbol = "%index" if f.chance(0.5) else f.constant(f.random.randint(-2, 5))
    return f"({f.recent(f.values['dim'])}, {f.recent(f.values['dim'])})[{symbol}, {f.operand(f.random.randint(1, 4))}]"


def applied(f, results):
    return f"affine_map<(d0, d1)[s0, s1] -> ({listed(results)})>{operands(f)}"


def apply(f):
    f.values["dim"].append(f.define(f"affine.apply {applied(f, [expression(f)])}", "index"))


def extremum(f):
    results = [expression(f, 1) for _ in range(f.random.randint(1, 3))] + ["d0"] * f.chance(0.5)
    name = f.define(f"affine.{f.random.choice(['min', 'max'])} {applied(f, results)}", "index")
    if not f.depth:
        f.values["dim"].append(name)


def digits(f):
    """Splits an index, and puts it together again, perhaps by another basis."""
    basis = [f.random.choice([1, 2, 3]) for _ in range(2)]
    name = f.fresh()
    f.lines.append(
        f"{name}:3 = affine.delinearize_index {f.value('index')} into ({listed(f.mixed(basis))}) : index, index, index"
    )
    parts = [f"{name}#{at}" for at in range(3)]
    f.values["index"] += parts
    wider = [size + f.chance(0.2) for size in basis]
    f.define(
        f"affine.linearize_index {'disjoint' * f.chance(0.5)} [{listed(parts)}] by ({listed(f.mixed(wider))}) : index",
        "index",
    )


def store(f):
    place = f.emit(f"affine.apply {applied(f, [f'{expression(f)} mod 64'])}")
    number = f.emit(f"arith.index_cast {f.value('index')} : index to i32")
    f.lines.append(f"affine.store {number}, %m[{place}] : {BUFFER}")


@nesting
def loop(f):
    counter, lower, upper = f.fresh(), f.random.choice([0, 0, -2, 4]), f.random.randint(0, 7)
    start = lower if f.chance(0.7) else f"max {applied(f, [expression(f, 1), lower])}"
    stop = upper if f.chance(0.6) else f"min {applied(f, [expression(f, 1), upper])}"
    header = f"affine.for {counter} = {start} to {stop} step {f.random.choice([1, 1, 2, 4])} {{"
    with f.scope(header, index=[counter], dim=[counter]):
        f.statements(2)
        store(f)


@nesting
def condition(f):
    tests = [f"{expression(f, 1)} {f.random.choice(['>=', '>=', '=='])} 0" for _ in range(f.random.randint(1, 2))]
    with f.scope(f"affine.if affine_set<(d0, d1)[s0, s1] : ({listed(tests)})>{operands(f)} {{"):
        store(f)


def handing_on(f):
    """A loop that only shuffles the values that it carries."""
    counter, first, second = f.fresh(), f.fresh(), f.fresh()
    bounds = f"1 to {f.random.choice([0, 2, 3, 4, '%index'])} step {f.random.randint(1, 2)}"
    inits = f"{first} = {f.value('index')}, {second} = {f.value('index')}"
    yielded = listed(f.random.choices([counter, first, second, first, second, "%index"], k=2))
    with f.results(["index"] * 2) as head:
        loop = f"affine.for {counter} = {bounds} iter_args({inits}) -> (index, index)"
        f.lines.append(f"{head}{loop} {{ affine.yield {yielded} : index, index }}")


def parallel_sum(f):
    counter, end = f.fresh(), f.affine("apply", "{0} mod 5", "%index")
    with f.results(["i32"]) as head:
        loop = f"affine.parallel ({counter}) = (symbol({f.constant(f.random.randint(-1, 1))})) to (symbol({end}))"
        with f.region(f'{head}{loop} reduce ("addi") -> i32 {{'):
            f.lines.append(f"affine.yield {f.emit(f'arith.index_cast {counter} : index to i32')} : i32")


STATEMENTS = [apply, extremum] * 2 + [digits, store, loop, condition, handing_on, parallel_sum]
