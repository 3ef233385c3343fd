"""MDL for unequal costs: each numeric attribute is scored on its own sample, in which costly classes weigh more."""

from pycorelearn import plugins
from pycorelearn.estimators.mdl import description_gain

SAMPLED_MDL = "MDLsmp"

plugins.estimator(SAMPLED_MDL)(description_gain)
