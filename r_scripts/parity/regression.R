# Regression estimators, trees and evaluation. The target is the first column of `data`, y.

regression_scores <- function(data, estimator, seed, options) {
  set.seed(seed)
  result <- on_one_thread(attrEval, list(y ~ ., data, estimator, outputNumericSplits = TRUE), options)
  without_placeholders <- function(x) as.numeric(ifelse(abs(x) > 1e308, NA, x))
  list(scores = without_placeholders(result$attrEval), cuts = without_placeholders(result$splitPointNum),
       next_draw = runif(1))
}

regression_cuts <- function(data, estimator, seed, options) {
  set.seed(seed)
  cuts <- on_one_thread(discretize, list(y ~ ., data, method = "greedy", estimator = estimator), options)
  list(counts = unname(sapply(cuts, function(x) sum(!is.na(x)))), cuts = as.numeric(na.omit(unlist(cuts))),
       next_draw = runif(1))
}

regression_tree <- function(data, options) {
  set.seed(1)
  on_one_thread(CoreModel, list(y ~ ., data, model = "regTree"), options)
}

regression_tree_dot <- function(data, options) {
  fit <- regression_tree(data, options)
  on.exit(destroyModels(fit))
  capture.output(text <- display(fit, format = "dot"))
  list(text = text)
}

regression_tree_predictions <- function(data, newdata, options, prediction_options = list()) {
  fit <- regression_tree(data, options)
  on.exit(destroyModels(fit))
  on_one_thread(predict, list(fit, newdata), prediction_options)
}

regression_tree_errors <- function(data, newdata, options, baseline = NULL) {
  fit <- regression_tree(data, options)
  on.exit(destroyModels(fit))
  modelEval(fit, newdata$y, predict(fit, newdata), avgTrainPrediction = baseline)
}

# For calls that write outside their arrays. They run in a copy of R, whose death counts as a wrong answer.
# So does a hang: on a damaged heap, free() can wait for ever. These calls take well under a second.
holds_in_a_copy_of_r <- function(condition) {
  job <- parallel::mcparallel(condition, silent = TRUE, mc.set.seed = FALSE)
  answer <- suppressWarnings(parallel::mccollect(job, wait = FALSE, timeout = 20))
  if (is.null(answer)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
  }
  as.integer(isTRUE(answer[[1]]))
}

regression_tree_fits_within <- function(data, options, tolerance) {
  holds_in_a_copy_of_r(max(abs(regression_tree_predictions(data, data, options) - data$y)) < tolerance)
}

regression_scores_are_finite <- function(data, estimator) {
  holds_in_a_copy_of_r(all(is.finite(regression_scores(data, estimator, 1, list())$scores)))
}

tree_is_fitted <- function(data, options) {
  holds_in_a_copy_of_r(inherits(on_one_thread(CoreModel, list(y ~ ., data, model = "tree"), options), "CoreModel"))
}
