"""Rank the 60 sonar bands, keep the best 12 and fit a forest on them."""

import pycorelearn as cl

cl.set_seed(101)
d = cl.read_table("data.csv", like="R")
rows = cl.sample(range(len(d)), int(0.7 * len(d)))
train, test = d.iloc[rows], d.drop(index=rows)
measures = ["InfGain", "GainRatio", "Gini", "MDL", "Relief", "ReliefFequalK"]
scores = {measure: cl.attrEval("Class ~ .", train, measure) for measure in measures}
relief = cl.attrEval("Class", train, estimator="ReliefFexpRank", ReliefIterations=60)
ranking = relief.sort_values(ascending=False, kind="stable")
top = ranking.index[:12]
forest = cl.CoreModel(
    "Class ~ " + " + ".join(top), train, model="rf", selectionEstimator="MDL", minNodeWeightRF=5, rfNoTrees=100
)
pred = cl.predict(forest, test)
quality = cl.modelEval(forest, test["Class"], pred["class"], pred["prob"])
importance = cl.rfAttrEval(forest)
oob = cl.rfOOB(forest)
