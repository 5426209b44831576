"""Prints a small PyTorch model as Linalg on tensors. It needs `pip install torch torch-mlir`."""

import torch
from torch_mlir import fx


class Layer(torch.nn.Module):
    """Its weights are arguments, so that the file stays small. Parameters would become constants in it."""

    def forward(self, x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(x, weight, bias).relu()


program = torch.export.export(Layer(), (torch.randn(64, 256), torch.randn(512, 256), torch.randn(512)))
print(str(fx.export_and_import(program, output_type="linalg-on-tensors", func_name="forward")).strip())
