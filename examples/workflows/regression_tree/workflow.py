"""Predict ozone with regression trees that differ in their leaf model."""

import math

import pycorelearn as cl

cl.set_seed(404)
d = cl.read_table("data.csv", like="R")
rows = cl.sample(range(len(d)), int(0.7 * len(d)))
train, test = d.iloc[rows], d.drop(index=rows)
ranking = {
    estimator: cl.attrEval("Ozone ~ .", train, estimator).sort_values(ascending=False, kind="stable")
    for estimator in ["MSEofMean", "RReliefFequalK", "RReliefFexpRank"]
}


def run(formula, **options):
    fit = cl.CoreModel(formula, train, model="regTree", **options)
    predicted = cl.predict(fit, test)
    return {"predicted": predicted, "evaluation": cl.modelEval(fit, test["Ozone"], predicted), "text": cl.display(fit)}


results = {
    "mean_leaves": run("Ozone ~ .", modelTypeReg=1),
    "linear_leaves": run("Ozone ~ Temp + Wind + Solar.R", modelTypeReg=3, selectionEstimatorReg="MSEofMean"),
    "defaults": run("Ozone ~ ."),
    "kernel_only": run("Ozone ~ .", modelTypeReg=7, minNodeWeightTree=math.inf),
}
