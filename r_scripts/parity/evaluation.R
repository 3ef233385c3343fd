# Folds, cross-validation, calibration and generated data.

after_seed <- function(seed, f, arguments) {
  set.seed(seed)
  list(value = do.call(f, arguments), next_draw = runif(1))
}

dealt_folds <- function(seed, k, n = NULL, classes = NULL) {
  set.seed(seed)
  folds <- if (is.null(classes)) cvGen(n, k) else cvGenStratified(classes, k)
  list(folds = as.vector(folds), next_draw = runif(1))
}

cross_validated <- function(data, model, seed, folds, stratified, options, costs = NULL) {
  set.seed(seed)
  arguments <- list(y ~ ., data, model = model, costMatrix = costs, folds = folds, stratified = stratified)
  fit <- on_one_thread(cvCoreModel, arguments, options)
  on.exit(destroyModels(fit))
  c(fit$evalList, list(avgs = fit$avgs, stds = fit$stds, next_draw = runif(1),
                       probabilities = predict(fit, head(data, 5))$probabilities))
}

cross_validation_error <- function(data, model) {
  tryCatch(suppressWarnings(cvCoreModel(y ~ ., data, model = model, folds = 3)), error = conditionMessage)
}

# What cvCoreModel would return if it passed the costs on, and knew regression.
cross_validated_by_hand <- function(data, model, seed, folds, options, costs = NULL) {
  set.seed(seed)
  fold <- if (model == "regTree") cvGen(nrow(data), folds) else cvGenStratified(data$y, folds)
  gatherFromList(lapply(seq_len(folds), function(j) {
    fit <- on_one_thread(CoreModel, list(y ~ ., data[fold != j, ], model = model, costMatrix = costs), options)
    on.exit(destroyModels(fit))
    test <- data[fold == j, ]
    predicted <- predict(fit, test, costMatrix = costs)
    if (model == "regTree") modelEval(fit, test$y, predicted)
    else modelEval(fit, test$y, predicted$class, predicted$probabilities, costMatrix = costs)
  }))
}

calibrated <- function(arguments, new_scores) {
  calibration <- do.call(calibrate, arguments)
  # Where binning leaves its cuts unsorted, CORElearn cannot apply them.
  c(calibration, list(applied = if (!is.unsorted(calibration$interval)) applyCalibration(new_scores, calibration)))
}

equal_rows <- function(...) noEqualRows(...)
