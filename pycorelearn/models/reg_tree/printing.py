"""The leaves of a regression tree in CORElearn's words."""

from itertools import pairwise

import numpy as np

from pycorelearn.data.table import Schema
from pycorelearn.estimators.regression.settings import LeafKind, LeafSettings
from pycorelearn.models.reg_tree.leaves import local_kind
from pycorelearn.models.reg_tree.nodes import Nodes

_HEADING = f"\n\nLeaf     weight sqrt(MSE)       MAE avg.pred.   std.dev  model_description \n{'-' * 68}\n"
_LINE = f"l%-3d:{' %9.2f' * 5}  %s\n"
_LOCAL_MODELS = {
    LeafKind.NEIGHBOURS: "{k}-NN of {size}",
    LeafKind.KERNEL: "Gaussopt->nnKernelWidthReg({k},{width:.2f}) of {size}",
    LeafKind.LOCAL_LINE: "LWLR({k},{width:.2f}) of {size}",
}


def table_of_leaves(leaves: Nodes, descriptions: list[str]) -> str:
    figures = leaves.weight, np.sqrt(leaves.squared_error), leaves.absolute_error, leaves.mean, leaves.deviation
    rows = zip(range(len(descriptions)), *(each.tolist() for each in figures), descriptions, strict=True)
    return "".join([_HEADING, *[_LINE % row for row in rows]])


def descriptions(leaves: Nodes, settings: LeafSettings, schema: Schema) -> list[str]:
    if settings.is_local:
        return [_local_model(settings, size, leaves.coefficients.shape[1]) for size in leaves.size.tolist()]
    factors = [*(f"*{attribute.name}" for attribute in schema.attributes if not attribute.nominal), ""]
    present = leaves.has_term()
    pairs = zip(leaves.coefficients[present].tolist(), present.nonzero()[1].tolist(), strict=True)
    terms = [f"{coefficient:.5f}{factors[term]}" for coefficient, term in pairs]
    return [" + ".join(terms[start:end]) for start, end in pairwise([0, *present.sum(axis=1).cumsum().tolist()])]


def _local_model(settings: LeafSettings, size: int, n_terms: int) -> str:
    template = _LOCAL_MODELS[local_kind(settings.kind, size, n_terms)]
    return template.format(k=min(settings.n_neighbours or size, size), width=settings.kernel_width, size=size)
