"""The leaves of a regression tree in CORElearn's words."""

import math

from pycorelearn.data.table import Schema
from pycorelearn.estimators.regression.settings import LeafKind, LeafSettings
from pycorelearn.models.reg_tree.leaves import local_kind
from pycorelearn.models.reg_tree.nodes import Nodes

_HEADING = f"\n\nLeaf     weight sqrt(MSE)       MAE avg.pred.   std.dev  model_description \n{'-' * 68}\n"
_LOCAL_MODELS = {
    LeafKind.NEIGHBOURS: "{k}-NN of {size}",
    LeafKind.KERNEL: "Gaussopt->nnKernelWidthReg({k},{width:.2f}) of {size}",
    LeafKind.LOCAL_LINE: "LWLR({k},{width:.2f}) of {size}",
}


def table_of_leaves(nodes: Nodes, leaves: list[int], descriptions: list[str]) -> str:
    lines = [_HEADING]
    for number, (node, description) in enumerate(zip(leaves, descriptions, strict=True)):
        errors = math.sqrt(nodes.squared_error[node]), nodes.absolute_error[node]
        figures = (
            f"{figure:9.2f}" for figure in (nodes.weight[node], *errors, nodes.mean[node], nodes.deviation[node])
        )
        lines.append(f"l{number:<3}: {' '.join(figures)}  {description}\n")
    return "".join(lines)


def description(nodes: Nodes, node: int, settings: LeafSettings, schema: Schema) -> str:
    if not settings.is_local:
        factors = [*(f"*{attribute.name}" for attribute in schema.attributes if not attribute.nominal), ""]
        terms = nodes.has_term(node).nonzero()[0]
        return " + ".join(f"{nodes.coefficients[node, term]:.5f}{factors[term]}" for term in terms)
    size = nodes.size[node]
    template = _LOCAL_MODELS[local_kind(settings.kind, size, nodes.coefficients.shape[1])]
    return template.format(k=min(settings.n_neighbours or size, size), width=settings.kernel_width, size=size)
