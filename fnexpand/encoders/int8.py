"""A network of word piece IDs as an ONNX file, with its matrices at a byte a weight.

Its table of word pieces is most of its size, and a text needs few of them. So that lies in a file
of its own, and the network is given the rows.
"""

import re
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fnexpand.array_files import DiskRows, OpenFile
from fnexpand.arrays import Floats
from fnexpand.encoders.pretrained import quiet
from fnexpand.workspace import stand_in

PROVIDERS = ["CPUExecutionProvider"]
#: The part of a layer that has its last matrix.
_LAST = re.compile(r"\d\.output$")


class _ByPiece(torch.nn.Module):
    """A dense layer that scales each piece's inputs alike, so that one's outliers harm no other."""

    def __init__(self, dense: torch.nn.Linear) -> None:
        super().__init__()
        self.dense = dense

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        scales = inputs.abs().amax(-1, keepdim=True).clamp(min=1e-6)
        products = torch.nn.functional.linear(inputs / scales, self.dense.weight)
        return products * scales + self.dense.bias


def read_pieces(network: Path) -> DiskRows:
    file = network.with_suffix(".npy")
    table = np.load(file, mmap_mode="r")  # This refuses a file that is cut off.
    return DiskRows(OpenFile(file), table.offset, table.dtype, table.shape)


def write_int8(network: torch.nn.Module, path: Path, *, last_by_piece: bool) -> None:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    for name, part in [*network.named_modules()] if last_by_piece else ():
        if _LAST.search(name) and isinstance(
            dense := getattr(part, "dense", None), torch.nn.Linear
        ):
            part.dense = _ByPiece(dense).eval()
    with stand_in(path) as scratch, quiet():
        scratch.mkdir()
        exact, small = scratch / "exact.onnx", scratch / "int8.onnx"
        _export(network, exact)
        model = onnx.load(exact)
        del model.graph.value_info[:]  # The quantiser infers these, and trips over older ones.
        np.save(scratch / "pieces.npy", _take_pieces(model.graph))
        quantize_dynamic(
            model,
            small,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            # Seven-bit weights cannot overflow on processors without VNNI.
            reduce_range=True,
        )
        _fuse(small, scratch / path.name)
        (scratch / "pieces.npy").replace(path.with_suffix(".npy"))
        for file in (path.with_suffix(".weights"), path):
            (scratch / file.name).replace(file)


def _fuse(source: Path, target: Path) -> None:
    """Optimise the graph once, and not at every start. Weights kept beside it load in less room."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # A higher level would tie the file to this processor.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name",
        target.with_suffix(".weights").name,
    )
    # That fused kernel takes several times as long as the two that it replaces.
    onnxruntime.InferenceSession(
        source, options, PROVIDERS, disabled_optimizers=["SkipLayerNormFusion"]
    )


def _take_pieces(graph: Any) -> Floats:
    """Turn the look-up of word pieces into a second input, and give its table.

    A network that reads its IDs in another way stays whole, and its table is a blank.
    """
    from onnx import TensorProto, helper, numpy_helper

    tables = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0] in tables and node.input[1] == "ids":
            table = tables[node.input[0]]
            pieces = numpy_helper.to_array(table)
            shape = 1, graph.input[0].type.tensor_type.shape.dim[1].dim_param, pieces.shape[1]
            graph.input.append(helper.make_tensor_value_info("rows", TensorProto.FLOAT, shape))
            node.CopyFrom(helper.make_node("Identity", ["rows"], node.output))
            if not any(table.name in other.input for other in graph.node):
                graph.initializer.remove(table)
            return pieces
    return np.zeros((1, 1), np.float32)


def _export(network: torch.nn.Module, path: Path) -> None:
    """Both exporters give the same vectors, and the deprecated one is four times as quick."""
    common: dict[str, Any] = {
        "args": (torch.arange(100, 108)[None],),
        "f": path,
        "input_names": ["ids"],
    }
    try:
        torch.onnx.export(network, dynamo=False, dynamic_axes={"ids": {1: "pieces"}}, **common)
    except OSError:
        raise
    except Exception:  # It has been removed, or no longer follows this encoder's code.
        shapes = ({1: torch.export.Dim.AUTO},)
        torch.onnx.export(network, dynamic_shapes=shapes, verbose=False, dynamo=True, **common)
