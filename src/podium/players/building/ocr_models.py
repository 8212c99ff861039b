"""RapidOCR's PP-OCR models, cut to the Latin and Greek letters and stored a byte a weight."""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_FEWEST_QUANTISED = 10_000
_FIRST_UNREAD = "\u0400"


def detector() -> bytes:
    return _quantised(_load("det"))


def recogniser() -> bytes:
    model = _load("rec")
    [entry] = [each for each in model.metadata_props if each.key == "character"]
    letters = entry.value.splitlines()
    kept = [at for at, letter in enumerate(letters) if letter < _FIRST_UNREAD]
    entry.value = "\n".join(letters[at] for at in kept)
    # The model's classes are a blank, the letters and a space.
    classes = [0, *(at + 1 for at in kept), len(letters) + 1]
    for tensor in model.graph.initializer:
        if tensor.dims[-1:] == [len(letters) + 2]:
            cut = numpy_helper.to_array(tensor)[..., classes]
            tensor.CopyFrom(numpy_helper.from_array(cut, tensor.name))
    del model.graph.value_info[:]
    model.graph.output[0].type.tensor_type.ClearField("shape")
    return _quantised(model)


def _load(task: str) -> onnx.ModelProto:
    folder = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
    return onnx.load(folder / f"PP-OCRv6_{task}_small.onnx")


def _quantised(model: onnx.ModelProto) -> bytes:
    """ONNX Runtime turns the bytes back into floats as it loads the model."""
    graph = model.graph
    for tensor in list(graph.initializer):
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.size >= _FEWEST_QUANTISED and weights.dtype == np.float32:
            inputs = tuple(range(1, weights.ndim)) if weights.ndim > 2 else 0
            steps = np.maximum(np.abs(weights).max(axis=inputs, keepdims=True), 1e-12) / 127
            whole = np.round(weights / steps).astype(np.int8)
            tensor.CopyFrom(numpy_helper.from_array(whole, f"{name}.bytes"))
            graph.initializer.append(numpy_helper.from_array(steps, f"{name}.steps"))
            cast = helper.make_node("Cast", [tensor.name], [f"{name}.whole"], to=TensorProto.FLOAT)
            graph.node.insert(
                0, helper.make_node("Mul", [f"{name}.whole", f"{name}.steps"], [name])
            )
            graph.node.insert(0, cast)
    return bytes(model.SerializeToString())
