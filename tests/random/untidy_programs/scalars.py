"""Arithmetic on integers of every width, and on floats."""

from tests.random.builder import WIDTHS
from tests.random.untidy_programs.function import FLOAT_LITERALS

OPERATIONS = ["addi", "subi"] * 3 + ["muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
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


STATEMENTS = [integer] * 3 + [integer_casts] * 2 + [division, extended, floating, comparison, selection, float_cast]
