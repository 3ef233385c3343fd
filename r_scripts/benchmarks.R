# The R side of benchmarks/. Times are CPU seconds on one thread.

cpu_seconds <- function(expression) {
  sum(system.time(expression, gcFirst = TRUE)[c("user.self", "sys.self")])
}

letter_data <- function() {
  data(LetterRecognition, package = "mlbench", envir = environment())
  cbind(LetterRecognition[-1], y = LetterRecognition[[1]])
}

time_corelearn <- function(data, estimator, trees, costs, checked_rows) {
  set.seed(1)
  fit <- cpu_seconds(model <- CoreModel(y ~ ., data, model = "rf", selectionEstimator = estimator, rfNoTrees = trees,
                                        costMatrix = costs, maxThreads = 1))
  on.exit(destroyModels(model))
  list(fit = fit, leaves = getRFsizes(model),
       probabilities = predict(model, data[seq_len(checked_rows), ], type = "probability"))
}

time_ranger <- function(data, trees, attributes) {
  fit <- cpu_seconds(model <- ranger::ranger(x = data[names(data) != "y"], y = data$y, num.trees = trees,
                                             mtry = attributes, min.node.size = 2, probability = TRUE,
                                             oob.error = FALSE, num.threads = 1, seed = 1))
  list(fit = fit, predict = cpu_seconds(predict(model, data, num.threads = 1)))
}

time_attr_eval <- function(data, estimator) {
  list(seconds = cpu_seconds(scores <- attrEval(y ~ ., data, estimator, maxThreads = 1)), scores = scores)
}

time_single_model <- function(data, newdata, model, options = list()) {
  set.seed(1)
  fit <- cpu_seconds(fitted <- do.call(CoreModel, c(list(y ~ ., data, model = model, maxThreads = 1), options)))
  on.exit(destroyModels(fitted))
  predict <- cpu_seconds(predicted <- predict(fitted, newdata, type = "probability", maxThreads = 1))
  capture.output(text <- display(fitted))
  list(fit = fit, predict = predict, predicted = predicted, text = text)
}

time_ord_eval <- function(data, normalizers) {
  set.seed(1)
  seconds <- cpu_seconds(result <- ordEval(class ~ ., data, ordEvalNoRandomNormalizers = normalizers, maxThreads = 1))
  list(seconds = seconds, scores = result$reinfPosAV, chance = result$rndReinfNegAttr[, 1:7])
}
