"""Edits keep the links, the order numbers and the use lists of the IR consistent."""

import random
from itertools import pairwise

import pytest

from pyopt.dialects import STANDARD
from pyopt.ir.core import Block, Operation
from pyopt.ir.dialect import opaque_definition
from pyopt.ir.dominance import Dominance
from pyopt.ir.types import I32
from pyopt.ir.verifier import verify
from pyopt.syntax.printer import print_text
from tests.support.samples import read


def make(*operands):
    return Operation(opaque_definition("test.op"), list(operands), [I32])


def ops_named(root, name):
    return [op for op in root.walk() if op.name == name]


def assert_in_order(block, expected):
    assert list(block) == expected
    assert list(reversed(block)) == expected[::-1]
    assert all(earlier.is_before(later) for earlier, later in pairwise(expected))


def test_order_follows_random_edits():
    rng, block, expected = random.Random(0), Block(), []
    for _ in range(3000):
        op = expected.pop(rng.randrange(len(expected))) if expected and rng.random() < 0.4 else make()
        op.detach()
        place = rng.randint(0, len(expected))
        block.insert(op, expected[place] if place < len(expected) else None)
        expected.insert(place, op)
    assert_in_order(block, expected)


@pytest.mark.parametrize("after_first", [True, False])
def test_order_survives_many_insertions_at_one_place(after_first):
    block, first, last = Block(), make(), make()
    block.append(first)
    block.append(last)
    added = [make() for _ in range(5000)]
    for op in added:
        block.insert(op, first.next if after_first else last)
    assert_in_order(block, [first, *(added[::-1] if after_first else added), last])


def test_uses_count_each_operand():
    old, new = make().result, make().result
    user, other = make(old, new, old), make(old)
    old.replace_uses_with(new, where=lambda op: op is user)
    assert user.operands == [new, new, new]
    assert (old.uses, new.uses) == ({other: 1}, {user: 3})
    user.set_operand(1, old)
    assert (old.uses, new.uses) == ({other: 1, user: 1}, {user: 2})
    user.erase()
    assert (old.uses, new.uses) == ({other: 1}, {})


LOOP = """
func.func @f(%n: index, %x: f32) -> f32 {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    %s = arith.addf %a, %x : f32
    scf.yield %s : f32
  }
  return %r : f32
}
"""


def test_a_clone_shares_nothing_but_what_it_captures():
    root = read(LOOP).root
    [loop] = ops_named(root, "scf.for")
    copy = loop.clone()
    [added] = ops_named(copy, "arith.addf")
    assert added.operands == [copy.iter_args[0], loop.inits[0]]
    assert copy.captured_values() == loop.captured_values() == [loop.inits[0]]
    assert print_text(root.clone()) == print_text(root)


def test_a_loop_gains_a_result_in_place():
    root = read(LOOP).root
    [loop] = ops_named(root, "scf.for")
    body = list(loop.body)
    argument, result = loop.add_carried(loop.operands[0])
    verify(root)
    assert list(loop.body) == body
    assert (loop.yielded[1], loop.results[1]) == (argument, result)


def test_dominance_in_a_diamond():
    root = read("""
    func.func @f(%c: i1) {
      %entry = "test.entry"() : () -> i32
      cf.cond_br %c, ^left, ^join
    ^left:
      %left = "test.left"() : () -> i32
      cf.br ^join
    ^join:
      "test.join"() ({ "test.nested"() : () -> () }) : () -> ()
      return
    }""").root
    entry, left, nested = (ops_named(root, f"test.{name}")[0] for name in ("entry", "left", "nested"))
    dominance = Dominance()
    assert dominance.is_available(entry.result, nested)
    assert not dominance.is_available(left.result, nested)
    assert not dominance.is_available(left.result, left)


def test_views_add_no_state():
    """A view with a __dict__ would triple the size of each of its ops."""
    assert [op.name for op in STANDARD.all_ops() if op.view.__basicsize__ != Operation.__basicsize__] == []
    assert [op.name for op in STANDARD.all_ops() if op.view.__dictoffset__] == []
