"""Random primitives on random programs, all with one context, so that an analysis that has gone stale shows."""

import random
from functools import partial

from pyopt.transforms.fusion import fuse_consumer, fuse_producer
from pyopt.transforms.fusion.merging.primitive import fuse_loops
from pyopt.transforms.licm.hoist import hoist
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.peel import peel
from pyopt.transforms.scheduling.tile import tile
from pyopt.transforms.scheduling.tile_reduction import tile_reduction
from pyopt.transforms.scheduling.unroll import unroll
from tests.random.builder import Builder
from tests.random.harness import Program
from tests.random.linalg_chains import Chain

MOST_OPS = 400


class CountingLoops(Builder):
    """Loops that hash their induction variables. Their ranges may be empty, backwards, or near a type's limit."""

    def text(self):
        return self.function([(self.loop(self.constant(1, "i64"), depth=2), "i64")])

    def bound(self, number, type_):
        return self.argument(type_, str(number)) if self.chance(0.4) else self.constant(number, type_)

    def loop(self, init, depth):
        is_affine = self.chance(0.3) and depth == 2
        type_ = "index" if is_affine else self.random.choice(["index", "index", "i8", "i32"])
        start = self.random.choice([0, 0, 1, -5, 3, 100])
        stop, step = start + self.random.choice([-7, -1, 0, 1, 4, 7, 12, 13, 20]), self.random.randint(1, 5)
        lower, upper = self.bound(start, type_), self.bound(stop, type_)
        name, at, total = self.fresh(), self.fresh(), self.fresh()
        stride = step if is_affine else self.bound(step, type_)
        dialect, suffix = ("affine", "") if is_affine else ("scf", f" : {type_}")
        head = f"{dialect}.for {at} = {lower} to {upper} step {stride} iter_args({total} = {init}) -> (i64){suffix}"
        with self.region(f"{name} = {head} {{"):
            term = at
            if type_ == "index" and self.chance(0.6):
                room = self.emit(f"arith.subi {upper}, {at} : index")
                term = self.emit(
                    f"arith.minsi {room}, {self.constant(step + self.random.choice([0, 0, 1, -1]))} : index"
                )
            wide = self.emit(f"arith.{'index_cast' if type_ == 'index' else 'extsi'} {term} : {type_} to i64")
            scaled = self.emit(f"arith.muli {total}, {self.constant(31, 'i64')} : i64")
            mixed = self.emit(f"arith.addi {scaled}, {wide} : i64")
            self.lines.append(
                f"{dialect}.yield {self.loop(mixed, 1) if depth > 1 and self.chance(0.4) else mixed} : i64"
            )
        return name


def random_step(chance, module, may_reorder):
    """A primitive that waits for its context, or None."""
    ops = [op for op in module.walk() if op.definition.tiling]
    loops = [op for op in module.walk() if op.name in ("scf.for", "scf.forall", "affine.for")]
    steps = []
    if ops:
        op, kind = chance.choice(ops), chance.choice(["for", "forall"])
        numbers = [chance.choice([0, 2, 2, 3, 4]) for _ in range(chance.randint(1, 3))]
        steps += [partial(tile, op=op, sizes=numbers, loop=kind)] * 2
        steps += [partial(tile, op=op, num_threads=numbers, loop=kind)]
        steps += [partial(tile_reduction, op=op, sizes=[0, *numbers], loop=kind)] * may_reorder
    if loops:
        loop = chance.choice(loops)
        steps += [partial(peel, loop=loop, dim=chance.choice([0, 0, 1]), front=chance.random() < 0.2)] * 2
        steps += [partial(unroll, loop=loop, factor=chance.choice([None, 1, 2, 3])), partial(hoist, loop=loop)]
        users = [user for result in loop.results for user in result.users if user in ops]
        makers = [value.op for nested in loop.walk() for value in nested.operands if value.op in ops]
        steps += [partial(fuse_consumer, op=user, loop=loop) for user in users[:1] * 2]
        steps += [partial(fuse_producer, op=op, loop=loop) for op in makers[:2] if not loop.encloses(op)]
        siblings = [other for other in loops if other.parent is loop.parent and other is not loop]
        steps += [partial(fuse_loops, first=loop, second=other) for other in siblings[:2]]
    return chance.choice(steps) if steps else None


def apply_schedule(seed, may_reorder, module):
    chance, context = random.Random(f"schedule {seed}"), Context()
    for _ in range(chance.randint(2, 10)):
        step = random_step(chance, module, may_reorder)
        if step is None or sum(1 for _ in module.walk()) > MOST_OPS:
            return
        before = module.to_text(generic=True)
        if isinstance(step(context), Refusal):
            assert module.to_text(generic=True) == before, f"{step.func.__name__} refused, but changed the IR"
        else:
            module.verify()


def generate(seed):
    builder = CountingLoops(seed) if seed % 4 == 3 else Chain(seed)
    schedule = partial(apply_schedule, seed, builder.element == "i32")
    return Program(builder.text(), "canonicalize" * (seed % 3 == 0), schedule=schedule)
