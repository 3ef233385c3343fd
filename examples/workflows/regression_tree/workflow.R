set.seed(404)
# Predict ozone with regression trees that differ in their leaf model.
library(CORElearn)
d <- read.csv("data.csv", stringsAsFactors = TRUE)
rows <- sample(seq_len(nrow(d)), as.integer(0.7 * nrow(d)))
train <- d[rows, ]; test <- d[-rows, ]
ranking <- sapply(c("MSEofMean", "RReliefFequalK", "RReliefFexpRank"), simplify = FALSE, function(m)
  sort(attrEval(Ozone ~ ., train, m, maxThreads = 1), decreasing = TRUE))
run <- function(formula, ...) {
  fit <- CoreModel(formula, train, model = "regTree", maxThreads = 1, ...)
  on.exit(destroyModels(fit))
  predicted <- predict(fit, test)
  list(predicted = predicted, evaluation = modelEval(fit, test$Ozone, predicted), tree_text = capture.output(display(fit)))
}
results <- list(mean_leaves = run(Ozone ~ ., modelTypeReg = 1),
                linear_leaves = run(Ozone ~ Temp + Wind + Solar.R, modelTypeReg = 3, selectionEstimatorReg = "MSEofMean"),
                defaults = run(Ozone ~ .),
                kernel_only = run(Ozone ~ ., modelTypeReg = 7, minNodeWeightTree = Inf))
