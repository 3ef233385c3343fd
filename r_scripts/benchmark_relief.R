# The R side of benchmarks/relief.py. Times are CPU seconds on one thread.

time_attr_eval <- function(data, estimator) {
  set.seed(1)
  used <- system.time(scores <- attrEval(y ~ ., data, estimator, maxThreads = 1))
  list(seconds = sum(used[c("user.self", "sys.self")]), scores = scores)
}
