# The R side of a parity run. In `data` the target is the first column, y; `newdata` has the predictors only.

suppressPackageStartupMessages(library(CORElearn))

# CORElearn's results depend on its thread count, and those on one thread are the reference.
on_one_thread <- function(f, arguments, options) {
  suppressWarnings(do.call(f, c(arguments, options, list(maxThreads = 1))))
}

timed <- function(expression) {
  started <- Sys.time()
  value <- expression
  list(value = value, seconds = as.numeric(Sys.time() - started, units = "secs"))
}

saved_forest <- function(fit) {
  file <- tempfile()
  on.exit(unlink(c(file, paste0(file, ".Rda"))))
  fit$formula <- NULL  # saveRF would write out the formula's environment, data and all
  saveRF(fit, file)
  readChar(file, file.size(file), useBytes = TRUE)
}

structure_of <- function(fit) {
  if (fit$model == "rf") {
    list(saved_forest = saved_forest(fit), leaves = getRFsizes(fit), depths = getRFsizes(fit, "sumdepth"),
         out_of_bag = unlist(rfOOB(fit)))
  } else if (fit$model == "rfNear") {
    list(out_of_bag = unlist(rfOOB(fit)))
  } else if (fit$model %in% c("tree", "regTree")) {
    capture.output(text <- display(fit))
    list(text = text)
  }
}

# Prediction options stay in a CORElearn model, so `prediction` must state every one that an earlier call set.
predicted <- function(fit, newdata, prediction) {
  result <- on_one_thread(predict, list(fit, newdata, costMatrix = prediction$costs), prediction$options)
  if (fit$model == "regTree") list(predictions = result)
  else list(probabilities = result$probabilities, classes = as.integer(result$class))
}

fit_model <- function(data, newdata, model, seed, options, costs, predictions) {
  set.seed(seed)
  fit <- timed(on_one_thread(CoreModel, list(y ~ ., data, model = model, costMatrix = costs), options))
  on.exit(destroyModels(fit$value))
  next_draw <- runif(1)
  results <- timed(lapply(predictions, predicted, fit = fit$value, newdata = newdata))
  c(structure_of(fit$value),
    list(next_draw = next_draw, predicted = results$value, seconds = c(fit$seconds, results$seconds)))
}

rank_attributes <- function(data, estimator, seed, options, costs) {
  set.seed(seed)
  scores <- timed(on_one_thread(attrEval, list(y ~ ., data, estimator, costMatrix = costs), options))
  list(scores = scores$value, next_draw = runif(1), seconds = scores$seconds)
}
