"""The programs of the other two generators, fused op by op through the Python API, in a random order."""

import random
from contextlib import suppress
from functools import partial

import pyopt
from tests.random.fusion import generator, producers
from tests.random.harness import Program

TILABLE = ("linalg.", "tensor.pad", "tensor.concat")


def generate(seed):
    text = (producers if seed % 2 else generator).generate(seed).text
    return Program(text, "symbol-dce", schedule=partial(fuse_at_random, random.Random(seed)))


def fuse_at_random(choices, module):
    schedule = pyopt.Schedule(module)
    for _ in range(3):
        loops = schedule.find("scf.for") + schedule.find("scf.forall")
        pairs = [(op, loop) for loop in loops for op in loop.parent if op.name.startswith(TILABLE)]
        for op, loop in choices.sample(pairs, min(len(pairs), 8)):
            with suppress(pyopt.Refused):
                if op.parent is loop.parent and op.is_before(loop):
                    schedule.fuse_producer(op, loop, recompute=choices.random() < 0.3)
                else:
                    schedule.fuse_consumer(op, loop)
