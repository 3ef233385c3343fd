"""C4.5 as Weka's J48 has it, consolidated trees (CTC) as its J48Consolidated has them, and PCTBagging.

`CoreModel` fits them, as `model="c45"`, `"ctc"` and `"pctb"`. `plan` tells what CTC would draw, without fitting.
"""

from pycorelearn.models.c45.models import C45Tree, ConsolidatedTree
from pycorelearn.models.c45.sampling.plan import Plan, plan
from pycorelearn.models.pctb.model import PCTBagging

__all__ = ["C45Tree", "ConsolidatedTree", "PCTBagging", "Plan", "plan"]
