"""Arithmetic on integers of every width, and on floats."""

from tests.random.builder import WIDTHS, listed
from tests.random.untidy_programs.function import FLOAT_LITERALS

OPERATIONS = ["addi", "subi"] * 3 + ["muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
RELATED_OPERATIONS = ["xori xori", "xori andi", "xori ori", "addi subi", "subi subi", "addi muli"]
DIVISIONS = ["divsi", "divui", "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui"]
FLOAT_CONVERSIONS = [
    *("sitofp i32 f32", "uitofp i32 f32", "sitofp i32 f16", "sitofp i1 f32", "uitofp i1 f16"),
    *("extf f16 f32", "truncf f32 f16"),
]


def integer(f):
    type_ = f.random.choice(f.integers)
    for _ in range(f.random.randint(1, 3)):
        f.define(f"arith.{f.random.choice(OPERATIONS)} {f.value(type_)}, {f.value(type_)} : {type_}", type_)


def division(f):
    type_ = f.random.choice(f.integers[1:])
    name = f.random.choice([*DIVISIONS, "shli", "shrsi", "shrui"])
    f.define(f"arith.{name} {f.value(type_)}, {f.constant(f.random.randint(1, 2), type_)} : {type_}", type_)


def extended(f):
    """An op with a second result for what does not fit in the first."""
    type_ = f.random.choice([type_ for type_ in f.integers if type_ != "index"])
    name = f.random.choice(["addui", "mulsi", "mului"])
    with f.results([type_, "i1" if name == "addui" else type_]) as head:
        carry = ", i1" * (name == "addui")
        f.lines.append(f"{head}arith.{name}_extended {f.value(type_)}, {f.value(type_)} : {type_}{carry}")


def floating(f):
    type_ = f.random.choice(list(FLOAT_LITERALS))
    name = f.random.choice(["addf", "subf", "mulf", "divf", "maximumf", "minimumf", "negf"])
    operands = [f.value(type_) for _ in range(1 if name == "negf" else 2)]
    f.define(f"arith.{name} {', '.join(operands)} : {type_}", type_)


def comparison(f):
    type_ = f.random.choice(f.scalars)
    is_float = type_ in FLOAT_LITERALS
    predicates = "oeq ogt ole one ord ueq ult une uno" if is_float else "eq ne slt sle sgt sge ult ule ugt uge"
    name = f"cmp{'f' if is_float else 'i'} {f.random.choice(predicates.split())}"
    f.define(f"arith.{name}, {f.value(type_)}, {f.value(type_)} : {type_}", "i1")


def selection(f):
    type_ = f.random.choice(f.scalars)
    f.define(f"arith.select {f.value('i1')}, {f.value(type_)}, {f.value(type_)} : {type_}", type_)


def integer_casts(f):
    source = f.random.choice(f.integers)
    value = f.value(source)
    for _ in range(f.random.randint(1, 3)):
        target = f.random.choice([type_ for type_ in f.integers if type_ != source])
        names = ["extsi", "extui"] if WIDTHS[source] < WIDTHS[target] else ["trunci"]
        name = f.random.choice(["index_cast", "index_castui"] if "index" in (source, target) else names)
        value, source = f.define(f"arith.{name} {value} : {source} to {target}", target), target


def float_cast(f):
    name, source, target = f.random.choice(FLOAT_CONVERSIONS).split()
    f.define(f"arith.{name} {f.value(source)} : {source} to {target}", target)


def tangle(f):
    """A few ops of two kinds on a few values, so that some undo or repeat others."""
    type_, names = f.random.choice(f.integers), f.random.choice(RELATED_OPERATIONS).split()
    pool = [f.value(type_), f"%{type_}", f.constant(-1, type_)]
    for _ in range(f.random.randint(2, 5)):
        operands = f.random.sample([pool[-1], f.random.choice(pool)], 2)
        pool.append(f.define(f"arith.{f.random.choice(names)} {listed(operands)} : {type_}", type_))


def widened(f):
    """An op on two extended integers. Their product fits, and may say so."""
    narrow = f.random.choice([type_ for type_ in f.integers if WIDTHS[type_] <= 16])
    signs = f.random.choice(["ss", "uu", "su"])
    first, second = [f.emit(f"arith.ext{sign}i {f.value(narrow)} : {narrow} to i32") for sign in signs]
    match f.random.randrange(4):
        case 0:
            f.define(f"arith.{f.random.choice(['andi', 'ori', 'xori'])} {first}, {second} : i32", "i32")
        case 1:
            f.define(f"arith.cmpi {f.random.choice(['eq', 'ne', 'slt', 'ult'])}, {first}, {second} : i32", "i1")
        case 2:
            factor, promise = f.operand(3, "i32"), f.random.choice(["none", "nsw", "nuw" if signs == "uu" else "nsw"])
            product = f.emit(f"arith.muli {first}, {factor} overflow<{promise}> : i32")
            f.define(f"arith.{f.random.choice(['divsi', 'divui'])} {product}, {factor} : i32", "i32")
        case _:
            amount = f.constant(f.random.choice([31, 32 - WIDTHS[narrow]]), "i32")
            shifted = f.emit(f"arith.shrsi {f.value('i32')}, {amount} : i32")
            f.define(f"arith.trunci {shifted} : i32 to {narrow}", narrow)


def negations(f):
    first, second = [f.emit(f"arith.negf {f.value('f32')} : f32") for _ in range(2)]
    result = f.define(f"arith.{f.random.choice(['mulf', 'divf', 'addf'])} {first}, {second} : f32", "f32")
    opposite = f.emit(f"arith.xori {f.value('i1')}, {f.constant(1, 'i1')} : i1")
    f.define(f"arith.select {opposite}, {result}, {first} : f32", "f32")


def through_a_double(f):
    """Rounding twice can differ from rounding once."""
    source, target = f.random.choice([*FLOAT_LITERALS, *f.integers[3:], "i32"]), f.random.choice(list(FLOAT_LITERALS))
    name = "extf" if source in FLOAT_LITERALS else f.random.choice(["sitofp", "uitofp"])
    f.define(f"arith.truncf {f.emit(f'arith.{name} {f.value(source)} : {source} to f64')} : f64 to {target}", target)


def index_dialect(f):
    name = f.random.choice(["add", "sub", "mul", "maxs", "maxu", "mins", "minu", "and", "or", "xor"])
    value = f.emit(f"index.cast{f.random.choice('su')} {f.value('i32')} : i32 to index")
    for _ in range(2):
        value = f.define(f"index.{name} {value}, {f.constant(f.edge_integer('index'))}", "index")
    f.define(f"index.cmp {f.random.choice(['eq', 'slt', 'ult', 'uge'])}({value}, {f.value('index')})", "i1")


STATEMENTS = [integer, tangle] * 3 + [integer_casts, widened] * 2 + [division, extended, comparison, selection]
STATEMENTS += [floating, float_cast, negations, through_a_double, index_dialect]
