"""Both fusions can prove the loops that --linalg-tile makes, however the sizes of the levels divide each other."""

import pytest

import pyopt

LAYER = """
func.func @f(%a: TYPE, %x: f32) -> TYPE {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : TYPE
  %e = tensor.empty(SIZES) : TYPE
  %z = linalg.fill ins(%x : f32) outs(%e : TYPE) -> TYPE
  %r = linalg.add ins(%a, %z : TYPE, TYPE) outs(%z : TYPE) -> TYPE
  %s = linalg.exp ins(%r : TYPE) outs(%e : TYPE) -> TYPE
  return %s : TYPE
}"""


@pytest.mark.parametrize("loop", ["for", "forall"])
@pytest.mark.parametrize("sizes", [(4,), (4, 2), (6, 4), (4, 4), (2, 3), (7, 5, 2)], ids=str)
@pytest.mark.parametrize("extent", ["12", "100003", "?"])
def test_the_fill_and_the_post_op_reach_the_innermost_loop(extent, sizes, loop):
    module = pyopt.parse(LAYER.replace("TYPE", f"tensor<{extent}xf32>").replace("SIZES", "%n" * (extent == "?")))
    for level, size in enumerate(sizes):
        module.run(f"linalg-tile{{ops=linalg.add sizes={size} loop={'for' if level else loop}}}")
    module.run("fuse-producer,fuse-consumer")
    (innermost,) = {op.parent_op for name in ("fill", "add", "exp") for op in module.walk(f"linalg.{name}")}
    assert len([op for op in (innermost, *innermost.ancestors()) if op.name.startswith("scf.")]) == len(sizes)
