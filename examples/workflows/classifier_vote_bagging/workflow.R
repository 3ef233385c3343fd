set.seed(202)
# Compare four classifiers on categorical data with gaps, then average them and bag trees.
library(CORElearn)
d <- read.csv("data.csv", stringsAsFactors = TRUE)
in_train <- runif(nrow(d)) < 0.7
train <- d[in_train, ]; test <- d[!in_train, ]
fits <- list(tree = CoreModel(Class ~ ., train, model = "tree", selectionEstimator = "InfGain", maxThreads = 1),
             bayes = CoreModel(Class ~ ., train, model = "bayes"),
             knn = CoreModel(Class ~ ., train, model = "knn", kInNN = 7),
             rf = CoreModel(Class ~ ., train, model = "rf", maxThreads = 1))
labels <- lapply(fits, predict, newdata = test, type = "class")
probs <- lapply(fits, predict, newdata = test, type = "prob")
pooled <- Reduce(`+`, probs) / length(probs)
labels$vote <- colnames(pooled)[max.col(pooled, ties.method = "first")]
bagged <- Reduce(`+`, lapply(1:10, function(i) {
  resample <- train[sample(nrow(train), replace = TRUE), ]
  member <- CoreModel(Class ~ ., resample, model = "tree", minNodeWeightTree = 2, maxThreads = 1)
  on.exit(destroyModels(member))
  predict(member, test, type = "prob")
})) / 10
