"""Calibrate forest scores for the minority class (opel, the first level) on a separate third."""

import pycorelearn as cl

cl.set_seed(606)
d = cl.read_table("data.csv", like="R")
part = cl.cvGenStratified(d["Class"], k=3)
train, tune, test = d[part == 1], d[part == 2], d[part == 3]
forest = cl.CoreModel(d.columns[-1], train, model="rf", rfNoTrees=50)  # a label, not a position
tune_score = cl.predict(forest, tune, type="probability")["opel"]
test_score = cl.predict(forest, test, type="probability")["opel"]


def calibrated_by(method):
    steps = cl.calibrate(tune["Class"], tune_score, class1=1, method=method, assumeProbabilities=True)
    calibrated = cl.applyCalibration(test_score, steps)
    return steps | {"calibrated": calibrated, "brier": ((calibrated - (test["Class"] == "opel")) ** 2).mean()}


methods = {method: calibrated_by(method) for method in ["isoReg", "binIsoReg", "binning", "mdlMerge"]}
