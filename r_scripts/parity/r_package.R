# Results of CORElearn's functions as lines of text, with their types and attributes. The same script runs on the stand-in.

outline <- function(x, path) {
  if (inherits(x, "formula")) x <- format(x)
  if (inherits(x, "CoreModel")) x <- structure(unclass(x)[names(x) != "modelID"], class = class(x))
  if (is.function(x)) x <- vapply(formals(x), function(default) paste(deparse(default), collapse = ""), "")
  described <- unlist(lapply(sort(names(attributes(x))), function(name) outline(attr(x, name), paste0(path, "@", name))))
  if (is.list(x)) return(c(paste(path, "list"), described, unlist(Map(outline, unclass(x), paste0(path, "/", seq_along(x))[seq_along(x)]))))
  values <- if (is.double(x)) sprintf("%.6g", round(as.vector(x), 9) + 0) else as.vector(unclass(x))
  c(paste(path, typeof(x), toString(values)), described)
}

r_results <- function() {
  set.seed(1)
  d <- classDataGen(60)
  r <- regDataGen(60)
  o <- ordDataGen(60)
  gaps <- function(values) sample(c(values, NA), 60, replace = TRUE)
  mixed <- data.frame(d, whole = gaps(1:9), flag = gaps(c(TRUE, FALSE)), text = gaps(c("a", "b")), flat = 1, empty = NA,
                      grade = ordered(gaps(c("low", "high")), c("low", "high")), day = as.Date("2020-01-01") + gaps(1:30))
  forest <- CoreModel(class ~ ., d, rfNoTrees = 20, maxThreads = 1)
  guess <- predict(forest, transform(d, x1 = rev(x1), a2 = rev(a2)))
  fitted <- function(formula, data, ...) list(model <- CoreModel(formula, data, ...), predict(model, data), predict(model, data[1, ]))
  cases <- alist(
    exports = lapply(sort(getNamespaceExports("CORElearn"), method = "radix"), getExportedValue, ns = "CORElearn"),
    generated = list(d, r, o, infoCore(), infoCore("attrEvalReg")),
    forest = fitted("class", mixed, rfNoTrees = 5, maxThreads = 1),
    tree = fitted(class ~ ., d, "tree"),
    knn = fitted(11, d, "knn"),
    regression = list(found <- fitted(response ~ ., r, "regTree", modelTypeReg = 1), modelEval(found[[1]], r$response, r$x1)),
    scores = list(attrEval(class ~ ., mixed, "InfGain"), attrEval(11, mixed, "Relief", ReliefIterations = "20", maxThreads = 1)),
    cuts = list(attrEval(response ~ ., cbind(r, flat = 1), "MSEofMean", outputNumericSplits = TRUE),
                attrEval(response ~ x1 + a1, r, "RReliefFequalK", outputNumericSplits = TRUE, maxThreads = 1)),
    measures = list(modelEval(forest, d$class, guess$class, guess$probabilities), modelEval(NULL, d$class, guess$class)),
    inside = list(rfOOB(forest), rfAttrEval(forest), rfAttrEval(forest), getRFsizes(forest), rfProximity(forest)[1:5, 1:5]),
    records = getCoreModel(CoreModel(class ~ ., d, rfNoTrees = 1, minNodeWeightRF = 10)),
    rpart = unclass(getRpartModel(CoreModel(Species ~ ., iris, "tree"), iris))[c("method", "frame", "splits")],
    calibration = list(steps <- calibrate(d$class, guess$probabilities[, 1]), applyCalibration(c(0.2, 0.7), steps)),
    intervals = list(bounds <- discretize(class ~ ., d, "equalWidth"), applyDiscretization(d, bounds), noEqualRows(d, d[1:9, ])),
    folds = list(cvGen(9, 3), cvGenStratified(c(1, 1, 2, 2, 2, 3), 3), gatherFromList(list(a = list(x = 1, m = diag(2))))),
    validation = cvCoreModel(class ~ ., d, folds = 2, returnModel = FALSE, rfNoTrees = 5, maxThreads = 1)[c("avgs", "stds")],
    ordinal = Filter(Negate(is.array), unclass(answers <- ordEval(class ~ ., o))),
    reinforcements = answers[1:8]
  )
  scope <- environment()
  unname(unlist(Map(function(case, name) {
    set.seed(2)
    utils::capture.output(result <- suppressWarnings(eval(case, scope)))
    outline(list(result, stats::runif(1)), name)
  }, cases, names(cases))))
}
