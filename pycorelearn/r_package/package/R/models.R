# A model is CORElearn's list of fields. Its attribute "engine" holds the bytes of a saved model, and while the session
# lasts, a handle on the model in Python, which alone has a forest's training rows.

CoreModel <- function(formula, data, model = c("rf", "rfNear", "tree", "knn", "knnKernel", "bayes", "regTree"),
                      costMatrix = NULL, ...) {
  model <- modelName(model)
  frame <- trainingFrame(formula, data, model)
  reply <- exchange("fit", list(data = sendTable(frame), model = model, costs = costMatrix, options = named(list(...))))
  newModel(reply, frame)
}

rfAuto <- function(formula, data, costMatrix = NULL, ...) CoreModel(formula, data, "rfAuto", costMatrix, ...)

ctc <- function(formula, data, ...) CoreModel(formula, data, "ctc", ...)

pctb <- function(formula, data, ...) CoreModel(formula, data, "pctb", ...)

tune <- function(formula, data, ...) {
  frame <- trainingFrame(formula, data, "rf")
  reply <- exchange("tune", list(data = sendTable(frame), options = named(list(...))))
  found <- reply$value$tuning
  found$grid <- list2DF(found$grid)
  structure(c(list(model = newModel(reply, frame)), found), class = "CoreTuning")
}

print.CoreTuning <- function(x, ...) {
  cat(x$summary, "\n", sep = "")
  invisible(x)
}

# Python knows further models, so a name that is not one of CORElearn's goes to it as it is.
modelName <- function(model) {
  own <- eval(formals(CoreModel)$model)
  if (is.null(model) || identical(model, own)) return(own[1])
  if (length(model) != 1) refuse("model must be one name.")
  if (is.na(pmatch(model, own))) as.character(model) else own[pmatch(model, own)]
}

trainingFrame <- function(formula, data, model) {
  frame <- framed(formula, data)
  if (model == "regTree") frame else withClasses(frame)
}

newModel <- function(reply, frame) {
  about <- reply$value
  kept <- c(1L, about$positions + 1L)
  nominal <- c(!is.null(about$priors), about$nominal)
  recipe <- recipeOf(frame, kept)
  classes <- levels(frame[[1]])
  labels <- function(x) if (is.factor(x)) levels(x) else levels(factor(x[!is.na(frame[[1]])]))
  priors <- if (nominal[1]) as.table(array(about$priors, dimnames = stats::setNames(list(classes), ""))) else 0
  fields <- list(
    modelID = -1L, class.lev = classes, model = about$model, formula = formulaOf(recipe), noClasses = length(classes),
    priorClassProb = priors, avgTrainPrediction = about$mean, noNumeric = sum(!nominal), noDiscrete = sum(nominal),
    discAttrNames = if (any(nominal)) names(frame)[kept[nominal]],
    discValNames = lapply(unname(frame[kept[nominal]]), labels),
    numAttrNames = if (!all(nominal)) names(frame)[kept[!nominal]], discmap = kept[nominal], nummap = kept[!nominal],
    skipmap = setdiff(seq_along(frame), kept)
  )
  structure(fields, class = "CoreModel", engine = reply$engine, recipe = recipe)
}

predict.CoreModel <- function(object, newdata, ..., costMatrix = NULL, type = c("both", "class", "probability")) {
  type <- match.arg(type)
  found <- ask("predict", data = tableFor(object, newdata), costs = costMatrix, options = named(list(...)),
               .model = object)
  if (!is.list(found)) return(found)
  classes <- structure(found$codes, levels = object$class.lev, class = "factor")
  probabilities <- structure(found$shares, dimnames = list(NULL, object$class.lev))
  switch(type, both = list(class = classes, probabilities = probabilities), class = classes,
         probability = probabilities)
}

print.CoreModel <- function(x, ...) {
  if (is.null(attr(x, "engine"))) return(NextMethod())
  cat(ask("summary", .model = x), "\n", sep = "")
  if (!is.null(x$avgs)) print(cbind(avgs = x$avgs, stds = x$stds), ...)
  invisible(x)
}

display <- function(x, format = c("screen", "dot")) UseMethod("display", x)

display.CoreModel <- function(x, format = c("screen", "dot")) {
  format <- match.arg(format)
  text <- ""
  if (x$model %in% c("rf", "rfNear")) {
    warning("A forest cannot be displayed.")
  } else {
    text <- ask("display", format = format, .model = x)
  }
  cat(text)
  invisible(text)
}

destroyModels <- function(model = NULL) {
  if (!is.null(model)) engineOf(model)
  invisible(NULL)
}

withTrainingRows <- function(model, data, groups = NULL, weights = NULL) {
  rows <- list(data = tableFor(model, data, target = TRUE), groups = column(groups), weights = column(weights))
  reply <- exchange("with_rows", rows, model)
  structure(model, engine = reply$engine)
}

paramCoreIO <- function(model, fileName, io = c("read", "write")) {
  io <- match.arg(io)
  reply <- exchange("option_file", list(path = path.expand(fileName), io = io), model)
  if (io == "read") list2env(as.list(reply$engine), engineOf(model))
  invisible(list(modelID = model$modelID, fileName = fileName, io = io))
}

saveRF <- function(model, fileName) {
  ask("saveRF", fileName = path.expand(fileName), .model = model)
  # Python wrote this file too, but knows the columns only by name, and not how the formula made them.
  companion <- paste0(fileName, ".Rda")
  model$pycorelearn <- savedModel(companion)$pycorelearn
  attr(model, "engine") <- NULL
  draft <- tempfile(tmpdir = dirname(companion))
  on.exit(unlink(draft, expand = FALSE))
  save(model, file = draft, version = 2)
  file.rename(draft, companion)
  invisible(list(modelID = model$modelID, fileName = fileName))
}

loadRF <- function(fileName) {
  reply <- exchange("load_forest", list(path = path.expand(fileName)))
  model <- savedModel(paste0(fileName, ".Rda"))
  model$pycorelearn <- NULL
  model$modelID <- -1L
  if (is.null(attr(model, "recipe"))) {
    environment(model$formula) <- globalenv()
    columns <- stats::setNames(as.list(reply$value), reply$value)
    attr(model, "recipe") <- list(terms = lapply(columns, as.name), columns = columns,
                                  units = lapply(columns, unitOf), scope = globalenv())
  }
  structure(model, engine = reply$engine)
}

savedModel <- function(path) {
  load(path, contents <- new.env())
  contents$model
}

versionCore <- function() ask("versionCore")

infoCore <- function(what = c("attrEval", "attrEvalReg")) ask("infoCore", what = match.arg(what))

selfTest <- function(...) refuse("CORElearn's self-tests are not here. Compare with it by 'pycorelearn parity'.",
                                 kind = "NotSupportedError")
allTests <- function(continue = TRUE, timed = FALSE) selfTest()
testCoreAttrEval <- testCoreClass <- testCoreNA <- testCoreOrdEval <- testCoreRPORT <- testCoreRand <- testCoreReg <-
  function(continue = TRUE) selfTest()
testClassPseudoRandom <- function(s, k, m) selfTest()
testTime <- function() selfTest()
