# The R side of benchmarks/tree_knn.py. Times are CPU seconds on one thread.

time_model <- function(data, newdata, model, options) {
  used <- c("user.self", "sys.self")
  fitting <- system.time(fit <- on_one_thread(CoreModel, list(y ~ ., data, model = model), list()))
  on.exit(destroyModels(fit))
  predicting <- system.time(probabilities <- on_one_thread(predict, list(fit, newdata, type = "prob"), options))
  capture.output(text <- display(fit))
  list(fit = sum(fitting[used]), predict = sum(predicting[used]), probabilities = probabilities, text = text)
}
