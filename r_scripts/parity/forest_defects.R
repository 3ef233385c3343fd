# CORElearn used as a user would use it, on the inputs where it goes wrong.

ten_trees <- function(formula, data, ...) {
  set.seed(1)
  suppressWarnings(CoreModel(formula, data, model = "rf", rfNoTrees = 10, maxThreads = 1, ...))
}

forest_classes <- function(data, newdata) {
  suppressWarnings(predict(ten_trees(y ~ ., data), newdata, type = "class"))
}

classes_without_x <- function(data) predict(ten_trees(y ~ . - x, data), data, type = "class")

classes_from_log_x <- function(data) predict(ten_trees(y ~ log(x), data), data, type = "class")

plain_prediction_after_smoothing <- function(data) {
  fit <- ten_trees(y ~ ., data)
  predict(fit, data, smoothingType = 1, smoothingValue = 5)
  predict(fit, data[1, ], type = "probability")
}

forest_priors <- function(data) as.vector(ten_trees(y ~ ., data)$priorClassProb)

forest_sizes <- function(data, options) getRFsizes(do.call(ten_trees, c(list(y ~ ., data), options)))
