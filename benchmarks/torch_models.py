"""Blocks of well-known networks as PyTorch functions, and their export to Linalg. Needs torch and torch-mlir.

`python -m benchmarks.torch_models FOLDER [NAME...]` writes one .mlir file for each, and `-` prints one split file.
Weights are arguments, unless a model's `frozen` says that they become constants.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as f

Shape = tuple[int, ...]


class Model(NamedTuple):
    function: Callable[..., Tensor | tuple[Tensor, ...]]
    shapes: Sequence[Shape]
    dynamic: int | None = None
    """A dimension of the first argument whose size is known only at run time."""
    dtype: torch.dtype = torch.float32
    frozen: bool = False

    def arguments(self) -> list[Tensor]:
        """Seeded values at the scale of trained weights. Vectors are positive, since some are variances."""
        torch.manual_seed(0)
        if not self.dtype.is_floating_point:
            return [torch.randint(-8, 8, shape, dtype=self.dtype) for shape in self.shapes]
        first, *others = self.shapes
        weights = [torch.randn(s) / torch.Size(s[1:]).numel() ** 0.5 if s[1:] else torch.rand(s) + 0.5 for s in others]
        return [value.to(self.dtype) for value in (torch.randn(first), *weights)]

    def export(self) -> str:
        """The module, with an ARGS line that gives the dynamic size."""
        from torch_mlir import fx

        values = self.arguments()
        passed = values[: 1 if self.frozen else None]
        sizes = [{} if self.dynamic is None else {self.dynamic: torch.export.Dim.DYNAMIC}, *[{}] * len(passed[1:])]
        module = _Module(self.function, values[len(passed) :])
        program = torch.export.export(module, (passed,), dynamic_shapes=(sizes,))
        text = str(fx.export_and_import(program, output_type="linalg-on-tensors", func_name="forward"))
        if self.dynamic is None:
            return text
        given = [f"tensor<{'x'.join(map(str, self.shapes[0]))}xf32>", *"_" * len(passed[1:])]
        return f"// ARGS: @forward({', '.join(given)})\n{text}"


class _Module(torch.nn.Module):
    def __init__(self, function: Callable[..., Tensor | tuple[Tensor, ...]], weights: Sequence[Tensor]) -> None:
        super().__init__()
        self.function = function
        self.weights = torch.nn.ParameterList(weights).requires_grad_(False)

    def forward(self, values: list[Tensor]) -> Tensor | tuple[Tensor, ...]:
        return self.function(*values, *self.weights)


def _attend(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return (q @ k.transpose(-1, -2) * q.shape[-1] ** -0.5).softmax(-1) @ v


def _self_attention(x: Tensor, heads: int, weights: Sequence[Tensor], biases: Sequence[Tensor | None]) -> Tensor:
    batch, length, width = x.shape
    q, k, v = (
        f.linear(x, weight, bias).view(batch, length, heads, width // heads).transpose(1, 2)
        for weight, bias in zip(weights[:3], biases[:3], strict=True)
    )
    return f.linear(_attend(q, k, v).transpose(1, 2).reshape(batch, length, width), weights[3], biases[3])


def _rms_norm(x: Tensor, scale: Tensor) -> Tensor:
    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * scale


def encoder(batch: int, length: int, width: int, heads: int, dynamic: int | None = None) -> Model:
    def block(x: Tensor, *w: Tensor) -> Tensor:
        x = f.layer_norm(x + _self_attention(x, heads, w[:4], w[4:8]), [width], w[8], w[9])
        return f.layer_norm(x + f.linear(f.gelu(f.linear(x, w[12], w[13])), w[14], w[15]), [width], w[10], w[11])

    mlp = [(4 * width, width), (4 * width,), (width, 4 * width), (width,)]
    return Model(block, [(batch, length, width), *[(width, width)] * 4, *[(width,)] * 8, *mlp], dynamic)


def decoder(batch: int, length: int, width: int, heads: int, hidden: int, dynamic: int | None = None) -> Model:
    def block(x: Tensor, *w: Tensor) -> Tensor:
        x = x + _self_attention(_rms_norm(x, w[4]), heads, w[:4], [None] * 4)
        normed = _rms_norm(x, w[5])
        return x + f.linear(f.silu(f.linear(normed, w[6])) * f.linear(normed, w[7]), w[8])

    mlp = [(hidden, width), (hidden, width), (width, hidden)]
    return Model(block, [(batch, length, width), *[(width, width)] * 4, (width,), (width,), *mlp], dynamic)


def mlp(rows: int, *widths: int, dynamic: int | None = None) -> Model:
    def layers(x: Tensor, *w: Tensor) -> Tensor:
        for weight, bias in zip(w[::2], w[1::2], strict=True):
            x = f.linear(x, weight, bias).relu()
        return x

    shapes = [shape for n, k in zip(widths[1:], widths, strict=False) for shape in ((n, k), (n,))]
    return Model(layers, [(rows, widths[0]), *shapes], dynamic)


def residual(batch: int, channels: int, size: int, dynamic: int | None = None) -> Model:
    def block(x: Tensor, first: Tensor, second: Tensor, *n: Tensor) -> Tensor:
        inner = f.batch_norm(f.conv2d(x, first, padding=1), *n[:4]).relu()
        return (x + f.batch_norm(f.conv2d(inner, second, padding=1), *n[4:])).relu()

    shapes = [(batch, channels, size, size), *[(channels, channels, 3, 3)] * 2, *[(channels,)] * 8]
    return Model(block, shapes, dynamic)


def bottleneck(channels: int, inner: int, size: int, *, stride: int = 1, window: int = 3, groups: int = 1) -> Model:
    def block(x: Tensor, *w: Tensor) -> Tensor:
        y = f.conv2d(x, w[0], w[3]).relu()
        y = f.conv2d(f.conv2d(y, w[1], w[4], stride, window // 2, groups=groups).relu(), w[2], w[5])
        return x + y if stride == 1 else y

    filters = [(inner, channels, 1, 1), (inner, inner // groups, window, window), (channels, inner, 1, 1)]
    return Model(block, [(1, channels, size, size), *filters, (inner,), (inner,), (channels,)])


def _stem(x: Tensor, weight: Tensor, *statistics: Tensor) -> Tensor:
    return f.max_pool2d(f.batch_norm(f.conv2d(x, weight, None, 2, 3), *statistics).relu(), 3, 2, 1)


def _lenet(x: Tensor, *w: Tensor) -> Tensor:
    x = f.avg_pool2d(f.conv2d(f.max_pool2d(f.conv2d(x, w[0], w[1]).relu(), 2), w[2], w[3]).relu(), 2)
    return f.linear(x.flatten(1), w[4], w[5]).log_softmax(-1)


def _squeeze_excite(x: Tensor, down: Tensor, up: Tensor) -> Tensor:
    return x * f.linear(f.silu(f.linear(x.mean((2, 3)), down)), up).sigmoid()[:, :, None, None]


def _gru(x: Tensor, state: Tensor, from_input: Tensor, from_state: Tensor, bias: Tensor) -> Tensor:
    a, b = f.linear(x, from_input, bias).chunk(3, 1), f.linear(state, from_state).chunk(3, 1)
    update = (a[1] + b[1]).sigmoid()
    return (1 - update) * (a[2] + (a[0] + b[0]).sigmoid() * b[2]).tanh() + update * state


def _lstm(x: Tensor, state: Tensor, cell: Tensor, *w: Tensor) -> tuple[Tensor, Tensor]:
    enter, forget, new, leave = (f.linear(x, w[0], w[2]) + f.linear(state, w[1])).chunk(4, 1)
    cell = forget.sigmoid() * cell + enter.sigmoid() * new.tanh()
    return leave.sigmoid() * cell.tanh(), cell


def _mixer(x: Tensor, *w: Tensor) -> Tensor:
    across = f.layer_norm(x, x.shape[-1:]).transpose(1, 2)
    x = x + f.linear(f.gelu(f.linear(across, w[0])), w[1]).transpose(1, 2)
    return x + f.linear(f.gelu(f.linear(f.layer_norm(x, x.shape[-1:]), w[2])), w[3])


def _quantized(x: Tensor, first: Tensor, second: Tensor) -> Tensor:
    return torch._int_mm((torch._int_mm(x, first) >> 6).clamp(0, 127).to(torch.int8), second)


MODELS = {
    "bert": encoder(1, 128, 384, 6),
    "bert-batch": encoder(4, 50, 256, 4),
    "bert-dynamic-batch": encoder(3, 64, 256, 4, dynamic=0),
    "bert-dynamic-length": encoder(1, 77, 512, 8, dynamic=1),
    "llama-batch": decoder(2, 61, 384, 6, 1000),
    "llama-long": decoder(1, 512, 256, 4, 688),
    "decode-batch": decoder(4, 1, 768, 12, 2048),
    "attention-cross": Model(_attend, [(2, 8, 300, 40), (2, 8, 77, 40), (2, 8, 77, 40)]),
    "attention-cached": Model(_attend, [(1, 16, 1, 64), (1, 16, 1500, 64), (1, 16, 1500, 64)]),
    "mixer": Model(_mixer, [(1, 196, 256), (128, 196), (196, 128), (1024, 256), (256, 1024)]),
    "matmul": Model(torch.matmul, [(1024, 1024), (1024, 1024)]),
    "matmul-odd": Model(torch.matmul, [(333, 517), (517, 251)]),
    "matmul-deep": Model(torch.matmul, [(96, 8192), (8192, 128)]),
    "mlp": mlp(64, 784, 1000, 300, 10),
    "mlp-one-row": mlp(1, 1024, 2048, 1000),
    "mlp-dynamic": mlp(45, 512, 1024, 256, dynamic=0),
    "mlp-frozen": mlp(32, 512, 1000, 256)._replace(frozen=True),
    "mlp-f16": mlp(64, 512, 1024, 256)._replace(dtype=torch.float16),
    "mlp-int8": Model(_quantized, [(100, 384), (384, 1000), (1000, 200)], dtype=torch.int8),
    "gru": Model(_gru, [(8, 300), (8, 500), (1500, 300), (1500, 500), (1500,)]),
    "lstm": Model(_lstm, [(48, 256), (48, 384), (48, 384), (1536, 256), (1536, 384), (1536,)]),
    "resnet-14": residual(1, 256, 14),
    "resnet-7": residual(2, 256, 7),
    "resnet-dynamic": residual(3, 64, 28, dynamic=0),
    "resnet-frozen": residual(1, 128, 28)._replace(frozen=True),
    "bottleneck": bottleneck(512, 128, 28),
    "bottleneck-strided": bottleneck(256, 128, 28, stride=2),
    "resnext": bottleneck(256, 128, 28, groups=8),
    "mbconv-strided": bottleneck(24, 144, 56, stride=2, groups=144),
    "mbconv-5x5": bottleneck(80, 480, 14, window=5, groups=480),
    "stem": Model(_stem, [(1, 3, 224, 224), (64, 3, 7, 7), *[(64,)] * 4]),
    "patches": Model(lambda x, w: f.conv2d(x, w, stride=16).flatten(2).mT, [(1, 3, 224, 224), (192, 3, 16, 16)]),
    "conv1d": Model(lambda x, w, b: f.gelu(f.conv1d(x, w, b, padding=1)), [(1, 80, 1000), (256, 80, 3), (256,)]),
    "lenet": Model(_lenet, [(32, 1, 28, 28), (6, 1, 5, 5), (6,), (16, 6, 5, 5), (16,), (10, 256), (10,)]),
    "squeeze-excite": Model(_squeeze_excite, [(4, 240, 28, 28), (10, 240), (240, 10)]),
    "softmax": Model(lambda x: x.softmax(-1), [(512, 1001)]),
    "layer-norm": Model(lambda x, w, b: f.layer_norm(x, [768], w, b), [(8, 197, 768), (768,), (768,)]),
    "group-norm": Model(lambda x, w, b: f.silu(f.group_norm(x, 32, w, b)), [(2, 320, 32, 32), (320,), (320,)]),
}


def main(folder: str, *names: str) -> None:
    if folder == "-":
        print("\n// -----\n".join(model.export() for model in MODELS.values() if not model.frozen))
        return
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in names or MODELS:
        Path(folder, f"{name}.mlir").write_text(MODELS[name].export(), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
