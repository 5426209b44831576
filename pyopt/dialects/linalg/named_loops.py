"""The loop nests of the named ops, in an einsum-like notation that is compiled on first use.

    "mnk: mk, kn -> mn"

Each letter before the colon is a loop, outermost first. Then come the subscripts of each input, and of the init; `_` is
an operand without any. A loop that the init leaves out is a reduction. A capital letter runs over a window: in the
first input, `h` stands for `h * stride + H * dilation` if there is a loop `H`.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Final, NamedTuple

from pyopt.ir.affine_expr import AffineExpr, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import DenseElementsAttr

MATMULS: Final = {
    "matmul": "mnk: mk, kn -> mn",
    "batch_matmul": "bmnk: bmk, bkn -> bmn",
    "batch_reduce_matmul": "bmnk: bmk, bkn -> mn",
}
"""These are defaults: the op may bring maps of its own."""

PRODUCTS: Final = {
    "dot": "k: k, k -> _",
    "matvec": "mk: mk, k -> m",
    "vecmat": "nk: k, kn -> n",
    "batch_matvec": "bmk: bmk, bk -> bm",
    "batch_vecmat": "bnk: bk, bkn -> bn",
    "mmt4d": "mnkijl: mkil, nkjl -> mnij",
    "batch_mmt4d": "bmnkijl: bmkil, bnkjl -> bmnij",
}

QUANTIZED_PRODUCTS: Final = {
    "quantized_matmul": "mnk: mk, kn, _, _ -> mn",
    "quantized_batch_matmul": "bmnk: bmk, bkn, _, _ -> bmn",
}

PLAIN_CONVOLUTIONS: Final = {
    "conv_1d": "wW: w, W -> w",
    "conv_2d": "hwHW: hw, HW -> hw",
    "conv_3d": "dhwDHW: dhw, DHW -> dhw",
}
"""These have no strides or dilations."""

CONVOLUTIONS: Final = {
    "conv_1d_nwc_wcf": "nwfWc: nwc, Wcf -> nwf",
    "conv_1d_ncw_fcw": "nfwcW: ncw, fcW -> nfw",
    "conv_2d_nhwc_hwcf": "nhwfHWc: nhwc, HWcf -> nhwf",
    "conv_2d_nhwc_fhwc": "nhwfHWc: nhwc, fHWc -> nhwf",
    "conv_2d_nchw_fchw": "nfhwcHW: nchw, fcHW -> nfhw",
    "conv_2d_ngchw_fgchw": "ngfhwcHW: ngchw, fgcHW -> ngfhw",
    "conv_2d_ngchw_gfchw": "ngfhwcHW: ngchw, gfcHW -> ngfhw",
    "conv_2d_nhwgc_gfhwc": "nhwgfHWc: nhwgc, gfHWc -> nhwgf",
    "conv_3d_ndhwc_dhwcf": "ndhwfDHWc: ndhwc, DHWcf -> ndhwf",
    "conv_3d_ncdhw_fcdhw": "nfdhwcDHW: ncdhw, fcDHW -> nfdhw",
    "depthwise_conv_1d_nwc_wc": "nwcW: nwc, Wc -> nwc",
    "depthwise_conv_1d_ncw_cw": "nwcW: ncw, cW -> ncw",
    "depthwise_conv_1d_nwc_wcm": "nwcmW: nwc, Wcm -> nwcm",
    "depthwise_conv_2d_nhwc_hwc": "nhwcHW: nhwc, HWc -> nhwc",
    "depthwise_conv_2d_nchw_chw": "nhwcHW: nchw, cHW -> nchw",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmHW: nhwc, HWcm -> nhwcm",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwDHWc: ndhwc, DHWc -> ndhwc",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwDHWc: ncdhw, cDHW -> ncdhw",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmDHWc: ndhwc, DHWcm -> ndhwcm",
}

QUANTIZED_CONVOLUTIONS: Final = {
    f"{name}_q": CONVOLUTIONS[name].replace(" ->", ", _, _ ->")
    for name in (
        *("conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "conv_2d_nchw_fchw", "conv_2d_ngchw_gfchw", "conv_2d_nhwgc_gfhwc"),
        *("conv_3d_ndhwc_dhwcf", "depthwise_conv_2d_nhwc_hwc", "depthwise_conv_2d_nhwc_hwcm"),
    )
}
"""Each takes the zero points of its image and its filter as two more inputs."""

POOLING_LAYOUTS: Final = {
    "nwc": ("nwcW: nwc, W -> nwc", "sum max min max_unsigned min_unsigned"),
    "ncw": ("ncwW: ncw, W -> ncw", "sum max"),
    "nhwc": ("nhwcHW: nhwc, HW -> nhwc", "sum max min max_unsigned min_unsigned"),
    "nchw": ("nchwHW: nchw, HW -> nchw", "sum max"),
    "ndhwc": ("ndhwcDHW: ndhwc, DHW -> ndhwc", "sum max min"),
}
"""With each, the kinds for which there is an op `pooling_<layout>_<kind>`."""

_NOTATIONS: Final = {
    **MATMULS,
    **PRODUCTS,
    **QUANTIZED_PRODUCTS,
    **PLAIN_CONVOLUTIONS,
    **CONVOLUTIONS,
    **QUANTIZED_CONVOLUTIONS,
    **{f"pooling_{layout}_{kind}": nest for layout, (nest, kinds) in POOLING_LAYOUTS.items() for kind in kinds.split()},
    "fill_rng_2d": "mn: _, _, _ -> mn",
}


class Nest(NamedTuple):
    maps: tuple[AffineMap, ...]
    reduces: tuple[bool, ...]


def window_rank(notation: str) -> int:
    return sum(map(str.isupper, notation.partition(":")[0]))


@functools.cache
def nest_of(op_name: str, strides: Attribute | None = None, dilations: Attribute | None = None) -> Nest:
    loops, subscripts = _NOTATIONS[op_name.removeprefix("linalg.")].split(": ")
    first, *others = subscripts.replace(" -> ", ", ").replace("_", "").split(", ")
    windows = [letter for letter in first if letter.upper() in loops]
    steps = dict(zip(windows, _factors(strides, len(windows)), strict=True))
    gaps = dict(zip(windows, _factors(dilations, len(windows)), strict=True))

    def subscript(letter: str) -> AffineExpr:
        loop = Dim(loops.index(letter))
        return loop * steps[letter] + Dim(loops.index(letter.upper())) * gaps[letter] if letter in steps else loop

    maps = [AffineMap(len(loops), 0, map(subscript, first))]
    maps += [AffineMap.selecting(len(loops), map(loops.index, letters)) for letters in others]
    return Nest(tuple(maps), tuple([loop not in others[-1] for loop in loops]))


def _factors(given: Attribute | None, count: int) -> Sequence[int]:
    return given.integers() if isinstance(given, DenseElementsAttr) else [1] * count
