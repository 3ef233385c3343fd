# The R side of benchmarks/sweep/. Times are CPU seconds on one thread.

used_seconds <- function() sum(proc.time()[c("user.self", "sys.self")])

# `call` is one of the sweep's own R expressions. It sees `given`, and what `prepare` assigns before the clock starts.
time_expression <- function(call, prepare, given, least_seconds) {
  scope <- list2env(given, parent = globalenv())
  on.exit(destroyModels())
  set.seed(1)
  eval(str2expression(prepare), scope)
  expression <- str2expression(call)
  n_calls <- 0
  started <- used_seconds()
  repeat {
    set.seed(1)
    answer <- suppressWarnings(eval(expression, scope))
    n_calls <- n_calls + 1
    if ((seconds <- used_seconds() - started) >= least_seconds) break
  }
  list(seconds = seconds / n_calls, answer = as.double(unlist(answer)))
}

on_table <- function(f, data, options) do.call(f, c(list(y ~ ., data, maxThreads = 1), options))

fit_and_predict <- function(data, new, options) {
  model <- on_table(CoreModel, data, options)
  on.exit(destroyModels(model))
  predict(model, new, type = "probability", maxThreads = 1)
}
