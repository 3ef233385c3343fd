# The R side of benchmarks/reg_tree.py. The time is in CPU seconds on one thread.

time_regression_tree <- function(data) {
  set.seed(1)
  used <- system.time(model <- CoreModel(y ~ ., data, model = "regTree", maxThreads = 1))
  on.exit(destroyModels(model))
  capture.output(text <- display(model))
  list(fit = sum(used[c("user.self", "sys.self")]), text = text, predictions = predict(model, data))
}
