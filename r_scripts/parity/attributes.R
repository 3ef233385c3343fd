# attrEval and discretization. In `data` the target is the first column, y.

# CORElearn's "no such value" is the largest double, of either sign.
without_extremes <- function(x) ifelse(abs(x) == .Machine$double.xmax, NA_real_, x)

score_attributes <- function(data, estimator, seed, options, costs) {
  set.seed(seed)
  arguments <- list(y ~ ., data, estimator, costMatrix = costs, outputNumericSplits = TRUE)
  result <- on_one_thread(attrEval, arguments, options)
  list(scores = without_extremes(result$attrEval), cuts = without_extremes(result$splitPointNum), next_draw = runif(1))
}

find_cuts <- function(data, seed, options) {
  set.seed(seed)
  cuts <- on_one_thread(discretize, list(y ~ ., data), options)
  c(lapply(cuts, function(x) as.double(x[!is.na(x)])), list(next_draw = runif(1)))
}

apply_cuts <- function(data, cuts, decimals) {
  columns <- applyDiscretization(data, cuts, decimals)[names(cuts)]
  list(values = as.list(columns), levels = lapply(columns, levels))
}

discretize_and_apply <- function(data, method) {
  as.list(applyDiscretization(data, suppressWarnings(discretize(y ~ ., data, method))))
}

middles <- function(data, cuts, method) suppressWarnings(intervalMidPoint(data, cuts, method))
