"""Cutting the unused parts out of a TFLite model."""

import numpy as np
from ai_edge_litert import schema_py_generated as schema

_OUTPUTS, _OPERATORS = 8, 10  # places in a subgraph's table, fixed by the TFLite schema


def without_output(model_bytes: bytes, name: bytes) -> bytes:
    """The model without the named output, and without the operators that serve only it.

    The two lists are shortened where they lie: unpacking the model and packing it again takes 0.1 s.
    """
    model = bytearray(model_bytes)
    graph = schema.Model.GetRootAs(model).Subgraphs(0)
    outputs = [index for index in graph.OutputsAsNumpy().tolist() if graph.Tensors(index).Name() != name]
    needed, kept = set(outputs), []
    for operator in map(graph.Operators, reversed(range(graph.OperatorsLength()))):
        if needed.intersection(operator.OutputsAsNumpy().tolist()):
            needed.update(operator.InputsAsNumpy().tolist())
            kept.append(operator._tab.Pos)

    # A list is its length, then its items. The item for an operator is the distance from there to it.
    start = graph._tab.Vector(graph._tab.Offset(_OPERATORS))
    distances = np.array(kept[::-1]) - start - 4 * np.arange(len(kept))
    for field, items in ((_OUTPUTS, outputs), (_OPERATORS, distances.tolist())):
        start = graph._tab.Vector(graph._tab.Offset(field))
        model[start - 4 : start + 4 * len(items)] = np.array([len(items), *items], "<u4").tobytes()
    return bytes(model)
