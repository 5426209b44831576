"""A seeded generator of tiled loops, legal and not, with random consumers, and what fusion must make of them."""

from functools import partial

import pyopt
from pyopt.ir.interfaces import LoopLike
from tests.random.fusion import consumers
from tests.random.fusion.function import Function
from tests.random.fusion.nests import Nest
from tests.random.harness import Program

VOUCHING = "{assume-full-tiling}"
OPTIONS = ["", "", "", "", "", "{reorder=false}", "{max-depth=1}", "{skip=linalg.generic}", VOUCHING, VOUCHING]


def generate(seed):
    program = Function(seed)
    random = program.random
    nest = Nest(program, *program.random_shape())
    pool, depth = [nest.result], 0
    if program.chance(0.5):
        pool, depth = pool + consumers.marked(program, nest.result), nest.depth
    for _ in range(random.randint(1, 7)):
        tensor = pool[-1] if program.chance(0.7) else random.choice(pool)
        pool += random.choice(consumers.USERS)(program, pool, tensor)
    results = [tensor for tensor in pool[:-1] if program.chance(0.25)] + pool[-1:]
    options = random.choice([each for each in OPTIONS if each != VOUCHING or not program.has_gaps])
    text, pipeline = program.function(results), f"fuse-consumer{options}"
    return Program(text, pipeline, settled=pipeline, inspect=partial(inspect, text, 0 if options else depth))


def inspect(text, legal_depth, module, remarks):
    """`legal_depth` is how many loops the marked consumer must enter at least."""
    if not any(remark.applied for remark in remarks):
        assert str(module) == str(pyopt.parse(text)), "a refusal changed the IR"
    for op in module.walk("linalg.generic"):
        if "marked" in op.attributes:
            depth = sum(isinstance(around, LoopLike) for around in op.ancestors())
            assert depth >= legal_depth, f"the marked consumer is {depth} loops deep, and {legal_depth} are legal"
