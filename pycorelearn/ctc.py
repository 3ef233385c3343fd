"""C4.5 as Weka's J48 has it, and consolidated trees (CTC) as its J48Consolidated has them.

`CoreModel` fits them, as `model="c45"` and `model="ctc"`. `plan` tells what CTC would draw, without fitting.
"""

from pycorelearn.models.c45.models import C45Tree, ConsolidatedTree
from pycorelearn.models.c45.sampling.plan import Plan, plan

__all__ = ["C45Tree", "ConsolidatedTree", "Plan", "plan"]
