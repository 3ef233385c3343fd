# Records each call of CORElearn that the script makes, by whatever route, and the objects that it leaves.

state <- list2env(list(process = Sys.getpid(), busy = FALSE, calls = 0, fits = list()))
not_watched <- "^(display|allTests|test.*)$"  # display is watched in its method
no_result <- "^(plot.*|reliabilityPlot|preparePlot|destroyModels|saveRF|paramCoreIO)$"

watch_script <- function() {
  setHook(packageEvent("CORElearn", "onLoad"), function(...) watch_package())
  if (!ours) setHook(packageEvent("pycorelearn", "onLoad"), function(...) refuse("stand-in"))
  options(error = function() {
    record("error", message = geterrmessage())
    quit("no", 1, runLast = FALSE)
  })
  reg.finalizer(state, function(state) if (Sys.getpid() == state$process) record_objects(), onexit = TRUE)
}

refuse <- function(reason) {
  record("refusal", reason = reason)
  quit("no", 1, runLast = FALSE)
}

record_objects <- function() {
  state$busy <- TRUE
  if (!nzchar(system.file(package = "CORElearn"))) record("refusal", reason = "CORElearn")
  for (name in setdiff(ls(globalenv(), all.names = TRUE), ".Random.seed")) {
    record("object", name = name, parts = tryCatch(parts_of(globalenv()[[name]]), error = function(problem) list()))
  }
  record("end", stream = stream_state())
}

watch_package <- function() {
  if (is_stand_in() != ours) refuse(if (ours) "real" else "stand-in")
  if (!ours) record("versions", versions = aside(versions()))
  package <- asNamespace("CORElearn")
  for (name in grep(not_watched, getNamespaceExports(package), value = TRUE, invert = TRUE)) {
    home <- if (exists(name, package, inherits = FALSE)) package else parent.env(package)  # the stand-in imports them
    rebind(home, name, watched(name, home[[name]]))
    method <- strsplit(name, ".", fixed = TRUE)[[1]]
    generics <- if (method[1] == "predict") asNamespace("stats") else package
    if (length(method) == 2) registerS3method(method[1], method[2], home[[name]], generics)
  }
}

# Work of our own, which is not recorded and leaves the random stream alone.
aside <- function(work) {
  before <- list(busy = state$busy, stream = globalenv()$.Random.seed)
  state$busy <- TRUE
  on.exit({
    state$busy <- before$busy
    if (!is.null(before$stream)) assign(".Random.seed", before$stream, globalenv())
  })
  work
}

# With the same formal arguments, which some packages inspect.
watched <- function(name, original) {
  force(name)
  force(original)
  run <- function(frame, call) run_watched(name, original, frame, call)
  as.function(c(formals(original), bquote(.(run)(environment(), sys.call()))), baseenv())
}

run_watched <- function(name, original, frame, call) {
  formal <- as.character(names(formals(original)))
  given <- Filter(function(each) each == "..." || !eval(call("missing", as.name(each)), frame), formal)
  forwarded <- structure(lapply(given, as.name), names = replace(given, given == "...", ""))
  assign(name, original, frame)
  run <- function() eval(as.call(c(as.name(name), forwarded)), frame)
  if (state$busy) return(run())
  for (path in intersect(given, c("fileName", "file", "rndFile"))) frame[[path]] <- all_placed(frame[[path]], "write")
  if (Sys.getpid() != state$process) {
    unconfined$file.create(file.path(setting("RECORDS"), "forked"))
    return(run())
  }
  # Arguments may hold calls of their own, which come first.
  arguments <- eval(as.call(c(as.name("list"), forwarded)), frame)
  number <- aside(record_call(name, call, arguments))
  state$busy <- TRUE
  on.exit(state$busy <- FALSE)
  result <- withCallingHandlers(withVisible(run()), error = function(problem) {
    record("result", number = number, error = paste(conditionMessage(problem), collapse = " "))
  })
  aside(record_result(name, number, result$value))
  if (result$visible) result$value else invisible(result$value)
}

record_call <- function(name, call, arguments) {
  names(arguments) <- as.character(names(arguments))
  model <- Find(function(x) inherits(x, "CoreModel"), arguments)
  shown <- function(call) trimws(paste(trimws(deparse(call, 100L, nlines = 2)), collapse = " "))
  name <- sub("[.].*", "", name)
  call[[1]] <- as.name(name)
  record("call", name = name, text = shown(call), within = shown(sys.call(1)), stream = stream_state(),
         fit = if (!is.null(model)) c(state$fits[[key_of(model)]], 0)[1], about = call_of(arguments))
  state$calls <- state$calls + 1
}

record_result <- function(name, number, value) {
  if (grepl(no_result, name)) value <- NULL
  if (inherits(value, "CoreModel")) {
    state$fits[[key_of(value)]] <- number
    value$trees <- trees_of(value)
  }
  record("result", number = number, parts = parts_of(value), stream = stream_state())
}

# CORElearn gives a freed model's number to the next, and a model from another process has any number.
key_of <- function(model) toString(c(model$modelID, model$model, model$priorClassProb, model$avgTrainPrediction))

# A model's fields say nothing of what it learned.
trees_of <- function(model) {
  if (model$model == "rf") {
    list(leaves = CORElearn::getRFsizes(model), depths = CORElearn::getRFsizes(model, "sumdepth"))
  } else if (model$model %in% c("tree", "regTree")) {
    utils::capture.output(CORElearn::display(model))
  }
}
