"""Hoisting runs an op where it might not have run, so `may_trap` must be right for each divisor."""

import pytest

import pyopt
from pyopt.ir.effects import EffectKind, effects_within, is_effect_free, is_removable

SIGNED = ["arith.divsi", "arith.ceildivsi", "arith.floordivsi", "arith.remsi"]
SIGNED += ["index.divs", "index.ceildivs", "index.floordivs", "index.rems"]
UNSIGNED = ["arith.divui", "arith.ceildivui", "arith.remui", "index.divu", "index.ceildivu", "index.remu"]
UNKNOWN = None


def binary(name, lhs, rhs, type_="index"):
    """The op on two constants, or on values that nothing is known about."""
    lhs, rhs = ['"test.value"() : () ->' if value is UNKNOWN else f"arith.constant {value} :" for value in (lhs, rhs)]
    text = f'%a = {lhs} {type_}\n%b = {rhs} {type_}\n%c = "{name}"(%a, %b) : ({type_}, {type_}) -> {type_}'
    return next(pyopt.parse(text).walk(name))


def may_trap(op):
    return op.definition.may_trap(op)


@pytest.mark.parametrize("name", SIGNED + UNSIGNED)
def test_only_a_safe_constant_divisor_cannot_trap(name):
    verdicts = {divisor: may_trap(binary(name, UNKNOWN, divisor)) for divisor in (UNKNOWN, 0, 1, 7, -2, -1)}
    assert verdicts == {UNKNOWN: True, 0: True, 1: False, 7: False, -2: False, -1: name in SIGNED}
    assert is_effect_free(binary(name, UNKNOWN, UNKNOWN))


@pytest.mark.parametrize(
    ("divisor", "type_", "signed", "unsigned"),
    [
        ("255", "i8", True, False),
        ("1", "i1", True, False),
        ("dense<3>", "vector<[4]xi32>", False, False),
        ("dense<[3, 5]>", "tensor<2xi32>", False, False),
        ("dense<[3, 0]>", "vector<2xi32>", True, True),
        ("dense<[3, -1]>", "vector<2xi32>", True, False),
        ("dense<true>", "vector<2xi1>", True, False),
        ("sparse<[[0]], [3]>", "tensor<2xi32>", True, True),
    ],
)
def test_each_element_of_a_divisor_counts_at_its_own_width(divisor, type_, signed, unsigned):
    assert may_trap(binary("arith.remsi", UNKNOWN, divisor, type_)) == signed
    assert may_trap(binary("arith.remui", UNKNOWN, divisor, type_)) == unsigned


def test_a_poison_divisor_may_trap():
    module = pyopt.parse("%p = ub.poison : i32\n%q = arith.divui %p, %p : i32")
    assert may_trap(next(module.walk("arith.divui")))


@pytest.mark.parametrize(
    ("base", "exponent", "traps"),
    [(UNKNOWN, UNKNOWN, True), (UNKNOWN, -1, True), (0, UNKNOWN, True), (UNKNOWN, 0, False), (2, UNKNOWN, False)],
)
def test_only_zero_to_a_negative_power_traps(base, exponent, traps):
    assert may_trap(binary("math.ipowi", base, exponent, "i32")) == traps


@pytest.mark.parametrize(("name", "type_"), [("arith.shli", "i8"), ("index.shrs", "index"), ("arith.divf", "f32")])
def test_poison_and_infinity_are_not_traps(name, type_):
    assert not may_trap(binary(name, UNKNOWN, UNKNOWN, type_))


@pytest.mark.parametrize("text", ['cf.assert %flag, "off"', "vector.print %flag : i1"])
def test_assertions_and_printing_are_observable(text):
    *_, op = pyopt.parse(f"%flag = arith.constant true\n{text}").walk()
    assert [effect.kind for effect in effects_within(op)] == [EffectKind.OBSERVABLE]
    assert not is_removable(op)
