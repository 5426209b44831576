"""Branches and loops around scalars and a buffer."""

from tests.random.builder import WIDTHS, listed
from tests.random.untidy_programs.function import BUFFER, nesting
from tests.random.untidy_programs.scalars import DIVISIONS


def buffer_access(f):
    place = f"%m[{f.operand(f.random.randrange(2))}] : {BUFFER}"
    if f.chance(0.1):
        f.lines.append(f"func.call @bump(%m) : ({BUFFER}) -> ()")
    elif f.chance(0.4):
        f.lines.append(f"memref.store {f.value('i32')}, {place}")
    else:
        f.define(f"memref.load {place}", "i32")


@nesting
def branches(f):
    """One, or neighbours that may test the same condition."""
    condition = f.value("i1")
    for _ in range(f.random.randint(1, 2)):
        types = f.random.choices(["i1", "i32"], k=f.random.randrange(3))
        with f.results(types) as head:
            for opening in [f"{head}scf.if {condition} -> ({listed(types)}) {{", "else {"][
                : 1 + bool(types or f.chance(0.5))
            ]:
                with f.scope(opening):
                    f.yield_values(types)
        if f.chance(0.3):
            condition = f.emit(f"arith.xori {condition}, {f.constant(1, 'i1')} : i1")


def guarded_division(f):
    type_ = f.random.choice(f.integers[1:])
    dividend, divisor = f.value(type_), f.value(type_)
    is_positive = f.emit(f"arith.cmpi sgt, {divisor}, {f.constant(0, type_)} : {type_}")
    with f.results([type_]) as head, f.region(f"{head}scf.if {is_positive} -> {type_} {{"):
        quotient = f.emit(f"arith.{f.random.choice(DIVISIONS[:2] + DIVISIONS[-2:])} {dividend}, {divisor} : {type_}")
        f.lines.append(f"scf.yield {quotient} : {type_} }} else {{ scf.yield {dividend} : {type_}")


@nesting
def switch(f):
    with f.results(["i32"]) as head:
        f.lines.append(f"{head}scf.index_switch {f.operand(f.random.randint(-1, 2))} -> i32")
        for label in ("case -1", "case 1", "default"):
            with f.scope(f"{label} {{"):
                f.yield_values(["i32"])


@nesting
def loop(f):
    """Over any type. Its bounds may lie across the point where signed and unsigned numbers part, but no step wraps."""
    types, counted = ["i32"] * f.random.randint(1, 3), f.random.choice(f.integers[1:])
    is_unsigned, half = f.chance(0.3), 1 << (WIDTHS[counted] - 1)
    origin = 0 if counted == "index" else f.random.choice([0, half - 2] if is_unsigned else [-2, -half, half - 6])
    ends = [origin + f.random.randint(0, 2), origin + f.random.randint(0, 4), f.random.randint(1, 2)]
    lower, upper, step = [f.operand(number, counted) for number in ends]
    counter, *carried = [f.fresh() for _ in range(1 + len(types))]
    inits = listed(f"{name} = {f.value('i32')}" for name in carried)
    header = f"{'unsigned ' * is_unsigned}{counter} = {lower} to {upper} step {step} iter_args({inits})"
    with (
        f.results(types) as head,
        f.scope(f"{head}scf.for {header} -> ({listed(types)}) : {counted} {{", **{counted: [counter]}),
    ):
        f.values["i32"] += carried
        f.yield_values(types)


def parallel_sum(f):
    first, second, step = f.fresh(), f.fresh(), f.constant(1)
    lowers, uppers = [listed(f.operand(f.random.randint(0, most)) for _ in "ij") for most in (1, 3)]
    header = f"({first}, {second}) = ({lowers}) to ({uppers}) step ({step}, {step}) init ({f.value('i32')})"
    with f.results(["i32"]) as head, f.region(f"{head}scf.parallel {header} -> i32 {{"):
        term = f.emit(f"arith.index_cast {f.emit(f'arith.subi {first}, {second} : index')} : index to i32")
        with f.region(f"scf.reduce({term} : i32) {{ ^bb0(%left: i32, %right: i32):"):
            f.lines.append(f"scf.reduce.return {f.emit('arith.addi %left, %right : i32')} : i32")


@nesting
def while_loop(f):
    count, first, second, later, *passed = [f.fresh() for _ in range(6)]
    inits = f"{count} = {f.constant(0)}, {first} = {f.value('i32')}, {second} = {f.value('i32')}"
    with f.results(["index", "i32", "i32"]) as head:
        with f.scope(f"{head}scf.while ({inits}) : (index, i32, i32) -> (index, i32, i32) {{", i32=[first, second]):
            more = f.emit(f"arith.cmpi slt, {count}, {f.constant(f.random.randrange(4))} : index")
            f.lines.append(f"scf.condition({more}) {count}, {f.value('i32')}, {f.value('i32')} : index, i32, i32")
        with f.scope(f"do {{\n^bb0({later}: index, {passed[0]}: i32, {passed[1]}: i32):", i32=passed):
            f.statements(2)
            following = f.emit(f"arith.addi {later}, {f.constant(1)} : index")
            f.lines.append(f"scf.yield {following}, {f.value('i32')}, {f.value('i32')} : index, i32, i32")


def swapping_while_loop(f):
    """It passes on its own arguments, in another order, or its condition."""
    count, flag, later, passed = [f.fresh() for _ in range(4)]
    inits = f"{count} = {f.constant(0, 'i32')}, {flag} = {f.value('i1')}"
    with f.results(["i1", "i32"]) as head:
        with f.region(f"{head}scf.while ({inits}) : (i32, i1) -> (i1, i32) {{"):
            more = f.emit(f"arith.cmpi slt, {count}, {f.operand(f.random.randrange(4), 'i32')} : i32")
            f.lines.append(f"scf.condition({more}) {f.random.choice([flag, more])}, {count} : i1, i32")
        with f.region(f"do {{\n^bb0({passed}: i1, {later}: i32):"):
            following = f.emit(f"arith.addi {later}, {f.constant(1, 'i32')} : i32")
            f.lines.append(f"scf.yield {following}, {f.emit(f'arith.xori {passed}, %i1 : i1')} : i32, i1")


def parallel_nest(f):
    """The inner loop may end where the outer one stands."""
    row, column, zero, one = f.fresh(), f.fresh(), f.constant(0), f.constant(1)
    rows, columns = f.operand(f.random.randint(0, 3)), f.random.choice([row, f.operand(f.random.randint(0, 3))])
    outer = f"scf.parallel ({row}) = ({zero}) to ({rows}) step ({one}) {{"
    with f.region(f"{outer} scf.parallel ({column}) = ({zero}) to ({columns}) step ({one}) {{", "} }"):
        f.lines.append(f"memref.store %i32, %m[{f.affine('apply', '{0} * 4 + {1}', row, column)}] : {BUFFER}")


@nesting
def executed_region(f):
    f.lines.append(f'cf.assert {f.operand(1, "i1")}, "holds"')
    with f.results(["i32", "i1"]) as head, f.scope(f"{head}scf.execute_region -> (i32, i1) {{"):
        f.yield_values(["i32", "i1"])


def indirect_call(f):
    callee = f.emit(f"func.constant @bump : ({BUFFER}) -> ()")
    f.lines.append(f"func.call_indirect {callee}(%m) : ({BUFFER}) -> ()")


def blocks(f):
    """A diamond of branches, in the function's own region."""
    if f.depth:
        return
    left, right, join = [f"^{f.fresh()[1:]}" for _ in range(3)]
    condition = f.value("i1")
    if f.chance(0.7):
        f.lines.append(f"cf.cond_br {condition}, {left}, {right}")
    else:
        type_ = f.random.choice([type_ for type_ in f.integers[1:] if type_ != "index"])
        cases = f"default: {left}, -1: {right}, 1: {f.random.choice([left, right])}"
        f.lines.append(f"cf.switch {f.value(type_)} : {type_}, [{cases}]")
    for label in (left, right):
        with f.scope(f"{label}:", closing=""):
            f.statements(f.random.randrange(2))
            if f.chance(0.3):
                f.define(f"arith.select {condition}, {f.value('i32')}, {f.value('i32')} : i32", "i32")
            f.lines.append(f"cf.br {join}({f.value('i32')} : i32)")
    f.values["i32"].append(merged := f.fresh())
    f.lines.append(f"{join}({merged}: i32):")


STATEMENTS = [buffer_access, branches, loop] * 2 + [guarded_division, switch, parallel_sum, while_loop, blocks]
STATEMENTS += [swapping_while_loop, parallel_nest, executed_region, indirect_call]
