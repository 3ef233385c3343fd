# Scoring and discretizing attributes.

isForRegression <- function(estimator) {
  if (is.null(session$regressionEstimators)) session$regressionEstimators <- infoCore("attrEvalReg")
  isTRUE(estimator %in% session$regressionEstimators)
}

attrEval <- function(formula, data, estimator, costMatrix = NULL, outputNumericSplits = FALSE, ...) {
  frame <- framed(formula, data)
  if (!isForRegression(estimator)) frame <- withClasses(frame)
  found <- ask("attr_eval", data = sendTable(frame), estimator = estimator, costs = costMatrix,
               with_cuts = if (outputNumericSplits) TRUE else FALSE, options = named(list(...)))
  found <- lapply(found, withOwnNames, names(frame))
  # Packages that sort or rescale the scores rely on the lowest number, where Python has NaN.
  found$attrEval[is.na(found$attrEval)] <- -.Machine$double.xmax
  if (!outputNumericSplits) return(found$attrEval)
  # Where there is no cut, packages meet what CORElearn gives: NA from Relief, and else one that parts nothing.
  none <- is.na(found$splitPointNum)
  unsplit <- found$attrEval[names(none)] == -.Machine$double.xmax
  found$splitPointNum[none] <- ifelse(unsplit, if (isForRegression(estimator)) 1 else -1,
                                      NA)[none] * .Machine$double.xmax
  found
}

discretize <- function(formula, data, method = c("greedy", "equalFrequency", "equalWidth"), estimator = NULL,
                       discretizationLookahead = 3, discretizationSample = 0, maxBins = 0, equalDiscBins = 4, ...) {
  frame <- framed(formula, data)
  if (if (is.null(estimator)) !is.numeric(frame[[1]]) else !isForRegression(estimator)) frame <- withClasses(frame)
  cuts <- ask("discretize", data = sendTable(frame), method = match.arg(method), estimator = estimator,
              discretizationLookahead = discretizationLookahead, discretizationSample = discretizationSample,
              maxBins = maxBins, equalDiscBins = equalDiscBins, options = named(list(...)))
  if (!length(cuts)) return(NULL)
  lapply(withOwnNames(cuts, names(frame)), function(each) if (length(each)) each else NA)
}

columnsWithBounds <- function(data, boundsList) {
  columns <- as.list(if (is.matrix(data)) as.data.frame(data) else data)
  sendTable(columns[names(columns) %in% names(boundsList)])
}

applyDiscretization <- function(data, boundsList, noDecimalsInValueName = 2) {
  if (!length(boundsList)) return(data)
  if (is.matrix(data)) data <- as.data.frame(data)
  cut <- ask("apply_discretization", data = columnsWithBounds(data, boundsList), bounds = boundsList,
             decimals = noDecimalsInValueName)
  for (i in seq_along(cut)) data[[ownNames(names(cut)[i], names(data))]] <- cut[[i]]
  data
}

intervalMidPoint <- function(data, boundsList, midPointMethod = c("equalFrequency", "equalWidth")) {
  method <- match.arg(midPointMethod)
  if (!length(boundsList)) return(NULL)
  points <- ask("intervalMidPoint", data = columnsWithBounds(data, boundsList), boundsList = boundsList,
                midPointMethod = method)
  withOwnNames(points, names(boundsList))
}
