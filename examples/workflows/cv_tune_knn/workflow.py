"""Choose k by cross-validation on six unbalanced glass types, then score a held-out fold."""

import numpy as np

import pycorelearn as cl

cl.set_seed(505)
d = cl.read_table("data.csv", like="R")
d["Type"] = d["Type"].astype("category")
fold = cl.cvGenStratified(d["Type"], k=4)
train, test = d[fold != 1], d[fold == 1]
grid = [1, 3, 5, 9, 15]
runs = [cl.cvCoreModel("Type ~ .", train, model="knn", kInNN=k, folds=3, returnModel=False) for k in grid]
accuracy = [run.avgs["accuracy"] for run in runs]
best = grid[np.argmax(accuracy)]
fit = cl.CoreModel("Type ~ .", train, model="knn", kInNN=best)
pred = cl.predict(fit, test)
quality = cl.modelEval(fit, test["Type"], pred["class"], pred["prob"])
