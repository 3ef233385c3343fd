# Judging and calibrating predictions.

modelEval <- function(model = NULL, correctClass, predictedClass, predictedProb = NULL, costMatrix = NULL,
                      priorClProb = NULL, avgTrainPrediction = NULL, beta = 1) {
  if (!is.null(model)) engineOf(model)
  if (missing(predictedClass)) predictedClass <- NULL
  regression <- if (is.null(model)) !is.null(avgTrainPrediction) else !length(model$class.lev)
  classes <- if (!regression) c(model$class.lev, levels(as.factor(correctClass)), levels(predictedClass))
  # Other packages' columns may have any names. Those that are not the classes count by position.
  labels <- if (all(colnames(predictedProb) %in% classes)) colnames(predictedProb)
  if (is.vector(predictedProb)) predictedProb <- matrix(predictedProb, length(correctClass))
  found <- ask("model_eval", correctClass = column(correctClass), predictedClass = column(predictedClass),
               predictedProb = predictedProb, labels = column(labels), costs = costMatrix, priors = priorClProb,
               avgTrainPrediction = avgTrainPrediction, beta = beta, .model = model)
  if (!is.null(found$predictionMatrix)) {
    dimnames(found$predictionMatrix) <- lapply(dimnames(found$predictionMatrix), function(returned) {
      own <- ownNames(returned, classes)
      ifelse(is.na(own), sub("^(True|False)$", "\\U\\1", returned, perl = TRUE), own)
    })
  }
  found
}

cvCoreModel <- function(formula, data, model = c("rf", "rfNear", "tree", "knn", "knnKernel", "bayes", "regTree"),
                        costMatrix = NULL, folds = 10, stratified = TRUE, returnModel = TRUE, ...) {
  model <- modelName(model)
  frame <- trainingFrame(formula, data, model)
  options <- named(list(...))
  # Python deals the folds if they must keep groups together, or come from a seed that leaves R's stream alone.
  if (!any(c("groups", "seed") %in% names(options))) folds <- column(foldsOf(frame[[1]], folds, stratified))
  reply <- exchange("cross_validate", list(data = sendTable(frame), model = model, costs = costMatrix, folds = folds,
                                           stratified = stratified, with_model = returnModel, options = options))
  result <- if (returnModel) newModel(reply, frame) else list()
  figures <- reply$value$figures
  # CORElearn's averages have a place for the confusion matrix, and scripts may pick by position.
  measures <- names(figures$evalList)
  for (name in c("avgs", "stds")) result[[name]] <- replace(stats::setNames(numeric(length(measures)), measures),
                                                            names(figures[[name]]), figures[[name]])
  result$evalList <- figures$evalList
  result
}

# Rows without a target are in no fold.
foldsOf <- function(target, folds, stratified) {
  known <- !is.na(target)
  if (!is.numeric(folds) || length(folds) != 1 || !folds %in% seq_len(sum(known))[-1]) {
    refuse("folds must be a whole number from 2 to ", sum(known), ", the number of rows with a target.")
  }
  dealt <- if (stratified && is.factor(target)) cvGenStratified(target[known], folds) else cvGen(sum(known), folds)
  replace(numeric(length(target)), known, dealt)
}

gatherFromList <- function(lst) {
  gather <- function(field) vapply(lst, function(each) if (is.null(dim(each[[field]]))) as.double(each[[field]][1]) else 0, 0)
  stats::setNames(lapply(seq_along(lst[[1]]), gather), names(lst[[1]]))
}

calibrate <- function(correctClass, predictedProb, class1 = 1, method = c("isoReg", "binIsoReg", "binning", "mdlMerge"),
                      weight = NULL, noBins = 10, assumeProbabilities = FALSE) {
  steps <- ask("calibrate", correctClass = column(correctClass), predictedProb = column(predictedProb),
               class1 = if (!missing(class1)) class1, method = match.arg(method), weight = column(weight),
               noBins = noBins, assumeProbabilities = assumeProbabilities)
  steps[c("interval", "calProb")]
}

applyCalibration <- function(predictedProb, calibration) {
  if (is.null(calibration)) return(predictedProb)
  ask("applyCalibration", predictedProb = column(as.vector(predictedProb), "predictedProb"), calibration = calibration)
}

noEqualRows <- function(data1, data2, tolerance = 1e-5, countOnce = TRUE) {
  ask("noEqualRows", data1 = sendTable(as.data.frame(data1)), data2 = sendTable(as.data.frame(data2)),
      tolerance = tolerance, countOnce = as.logical(countOnce))
}
