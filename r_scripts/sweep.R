# The R side of benchmarks/sweep/. Times are CPU seconds on one thread.

used_seconds <- function() sum(proc.time()[c("user.self", "sys.self")])

# `call` is one of the sweep's own R expressions. It sees `given`, and what `prepare` assigns before the clock starts.
time_expression <- function(call, prepare, given, round_seconds, rounds, case_seconds) {
  scope <- list2env(given, parent = globalenv())
  on.exit(destroyModels())
  set.seed(1)
  eval(str2expression(prepare), scope)
  expression <- str2expression(call)
  answer <- NULL
  once <- function() {
    set.seed(1)
    answer <<- eval(expression, scope)
  }
  started <- used_seconds()
  times <- NULL
  while (length(times) < rounds && used_seconds() - started < case_seconds) {
    times <- c(times, suppressWarnings(time_round(once, round_seconds)))
  }
  list(seconds = min(times), answer = as.double(unlist(answer)))
}

time_round <- function(call, round_seconds) {
  started <- used_seconds()
  n_calls <- 0
  while ((seconds <- used_seconds() - started) < round_seconds) {
    for (i in seq_len(run <- n_calls %/% 4 + 1)) call()
    n_calls <- n_calls + run
  }
  seconds / n_calls
}

on_table <- function(f, data, options) do.call(f, c(list(y ~ ., data, maxThreads = 1), options))

fit_and_predict <- function(data, new, options) {
  model <- on_table(CoreModel, data, options)
  on.exit(destroyModels(model))
  predict(model, new, type = "probability", maxThreads = 1)
}

silently <- function(printing) {
  sink(nullfile())
  on.exit(sink())
  force(printing)
  NULL
}
