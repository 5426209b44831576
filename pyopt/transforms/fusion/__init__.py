"""Moves ops into a tiled loop, so that they run tile by tile.

`fuse_consumer` takes in an op that uses the loop's results, and `fuse_producer` one whose results the loop uses. Each
is a scheduling primitive with a package of its own, in which `planning` decides, reading only, `rewriting` carries the
plan out, and `driver` is the pass. The modules beside this one are what the two share.
"""

from pyopt.transforms.fusion.consumer.primitive import fuse_consumer as fuse_consumer
from pyopt.transforms.fusion.consumer.primitive import fuse_consumers as fuse_consumers
from pyopt.transforms.fusion.loops import Fused as Fused
from pyopt.transforms.fusion.producer.primitive import fuse_producer as fuse_producer
