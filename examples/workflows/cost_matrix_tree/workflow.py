"""A missed diabetic costs five false alarms. Cost rows: true class; columns: predicted class."""

import pycorelearn as cl

cl.set_seed(303)
d = cl.read_table("data.csv", like="R")
rows = cl.sample(range(len(d)), 540)
train, test = d.iloc[rows], d.drop(index=rows)
costs = [[0, 1], [5, 0]]
relief = cl.attrEval("diabetes ~ .", train, "ReliefFexpC", costMatrix=costs)
ranking = relief.sort_values(ascending=False, kind="stable")
plain = cl.CoreModel("diabetes ~ .", train, model="tree", minNodeWeightTree=20)
costly = cl.CoreModel(
    "diabetes ~ .", train, model="tree", selectionEstimator="DKMcost", costMatrix=costs, minNodeWeightTree=20
)


def assess(fit, **options):
    pred = cl.predict(fit, test, **options)
    # R ignores the classes that it is given and chooses its own by the costs. None asks for the same.
    return pred | cl.modelEval(fit, test["diabetes"], None, pred["prob"], costMatrix=costs)


results = {"plain": assess(plain), "costs_in_fit": assess(costly), "costs_in_both": assess(costly, costMatrix=costs)}
print(cl.display(costly))
