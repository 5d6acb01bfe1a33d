"""8-bit weights, with activations scaled for each piece on its own.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so a text's states depend
on its neighbours. A scale for each row removes that, and also most of the rounding error.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Seven bits: x86 processors without VNNI add pairs of products in 16 bits, and eight would saturate.
_WEIGHT_RANGE = 63
_CONSTANTS = {
    "last_axis": np.array([-1]),
    "one": np.array(1, np.float32),
    "zero_point": np.array(128, np.uint8),
    "range": np.array(127, np.float32),
    "tiny": np.array(1e-12, np.float32),
}


def quantize(model: onnx.ModelProto) -> None:
    """Rewrite, in place, each product with a weight matrix."""
    graph = model.graph
    matrices = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    arrays, nodes, rounded = dict(_CONSTANTS), [], set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in matrices:
            nodes.append(node)
            continue
        (x, w), y = node.input, node.output[0]
        weights = numpy_helper.to_array(matrices[w])
        arrays[f"{w}.scale"] = np.abs(weights).max(axis=0).clip(min=1e-12) / _WEIGHT_RANGE
        arrays[f"{w}.int"] = np.round(weights / arrays[f"{w}.scale"]).astype(np.int8)
        if x not in rounded:
            rounded.add(x)
            nodes += _round_rows(x)
        inputs = [f"{x}.int", f"{w}.int", "one", f"{w}.scale", "zero_point"]
        nodes += [
            helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}.raw"], domain="com.microsoft"),
            helper.make_node("Mul", [f"{y}.raw", f"{x}.scale"], [y]),
        ]
    used = {name for node in nodes for name in node.input}
    tensors = [*graph.initializer, *(numpy_helper.from_array(array, name) for name, array in arrays.items())]
    kept = [tensor for tensor in tensors if tensor.name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _round_rows(x: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Abs", [x], [f"{x}.abs"]),
        helper.make_node("ReduceMax", [f"{x}.abs", "last_axis"], [f"{x}.max"]),
        helper.make_node("Max", [f"{x}.max", "tiny"], [f"{x}.safe"]),
        helper.make_node("Div", [f"{x}.safe", "range"], [f"{x}.scale"]),
        helper.make_node("Reciprocal", [f"{x}.scale"], [f"{x}.inverse"]),
        helper.make_node("Mul", [x, f"{x}.inverse"], [f"{x}.scaled"]),
        helper.make_node("QuantizeLinear", [f"{x}.scaled", "one", "zero_point"], [f"{x}.int"]),
    ]
