"""A network of word piece IDs as an ONNX file, with its matrices at a byte a weight."""

import re
from pathlib import Path
from typing import Any

import torch

from fnexpand.encoders.pretrained import quiet
from fnexpand.workspace import stand_in

#: A layer's last matrix, as either exporter names it.
_LAST = re.compile(r"\d/output/dense/MatMul|\d\.output\.dense'")


def write_int8(network: torch.nn.Module, path: Path, *, spare_last: bool) -> None:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    with stand_in(path) as scratch, quiet():
        scratch.mkdir()
        exact, small = scratch / "exact.onnx", scratch / "int8.onnx"
        _export(network, exact)
        model = onnx.load(exact)
        del model.graph.value_info[:]  # The quantiser infers these, and trips over older ones.
        last = [node.name for node in model.graph.node if _LAST.search(_names(node))]
        quantize_dynamic(
            model,
            small,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=last if spare_last else [],
            per_channel=True,
            # Seven-bit weights cannot overflow on processors without VNNI.
            reduce_range=True,
        )
        small.replace(path)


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


def _names(node: Any) -> str:
    scopes = (entry.value for entry in node.metadata_props if entry.key.endswith("name_scopes"))
    return " ".join([node.name, *scopes])
