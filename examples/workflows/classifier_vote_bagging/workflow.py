"""Compare four classifiers on categorical data with gaps, then average them and bag trees."""

import pycorelearn as cl

cl.set_seed(202)
d = cl.read_table("data.csv", like="R")
in_train = cl.runif(len(d)) < 0.7
train, test = d[in_train], d[~in_train]
fits = {
    "tree": cl.CoreModel("Class ~ .", train, model="tree", selectionEstimator="InfGain"),
    "bayes": cl.CoreModel("Class ~ .", train, model="bayes"),
    "knn": cl.CoreModel("Class ~ .", train, model="knn", kInNN=7),
    "rf": cl.CoreModel("Class ~ .", train, model="rf"),
}
labels = {name: cl.predict(fit, test, type="class") for name, fit in fits.items()}
probs = {name: cl.predict(fit, test, type="prob") for name, fit in fits.items()}
pooled = sum(probs.values()) / len(probs)
labels["vote"] = pooled.idxmax(axis=1)


def bagged_member():
    resample = train.iloc[cl.sample(range(len(train)), replace=True)]
    member = cl.CoreModel("Class ~ .", resample, model="tree", minNodeWeightTree=2)
    return cl.predict(member, test, type="prob")


bagged = sum(bagged_member() for _ in range(10)) / 10
