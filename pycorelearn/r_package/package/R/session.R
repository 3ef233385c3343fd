# Calls into Python. Each is one message of raw bytes and one reply, which r_package/wire.py reads and writes.

session <- new.env()

bridge <- function() {
  if (is.null(session$answer)) session$answer <- keepingSeed(startPython())
  session$answer
}

startPython <- function() {
  bound <- readLines(system.file("python.txt", package = "pycorelearn"), encoding = "UTF-8")
  Encoding(bound) <- "unknown"
  again <- "Run 'pycorelearn install-r' again."
  if (!reticulate::py_available()) {
    if (!file.exists(bound[1])) stop("The Python at ", bound[1], " is gone. ", again, call. = FALSE)
    # This variable overrules every other way to choose, and an IDE may have set it.
    before <- Sys.getenv("RETICULATE_PYTHON", NA)
    on.exit(if (is.na(before)) Sys.unsetenv("RETICULATE_PYTHON") else Sys.setenv(RETICULATE_PYTHON = before))
    Sys.setenv(RETICULATE_PYTHON = bound[1])
  }
  module <- tryCatch(reticulate::import("pycorelearn.r_package.session"), error = function(problem) {
    stop("pycorelearn needs the Python at ", bound[1], ", built with its shared library. If this session has started ",
         "another, restart R and call pycorelearn first. ", conditionMessage(problem), call. = FALSE)
  })
  if (module$`__version__` != bound[2]) {
    stop("The R package is from pycorelearn ", bound[2], ", but Python has ", module$`__version__`, ". ", again,
         call. = FALSE)
  }
  module$answer
}

# The value of a function in r_package/calls.py.
ask <- function(.call, ..., .model = NULL, .draws = FALSE) exchange(.call, list(...), .model, .draws)$value

# The whole reply. Its `engine` is for the model that the call made, if any.
exchange <- function(name, arguments, model = NULL, draws = FALSE) {
  arguments <- plain(arguments)
  engine <- if (!is.null(model)) engineOf(model)
  state <- stateToSend()
  answer <- bridge()
  handle <- if (!is.null(engine$handle) && !reticulate::py_is_null_xptr(engine$handle)) engine$handle
  request <- list(call = name, arguments = arguments, state = state, stored = if (is.null(handle)) engine$stored)
  answered <- answer(serialize(request, NULL, xdr = FALSE, version = 2), handle)
  reply <- unserialize(answered[[1]])
  takeState(reply$state, draws)
  if (!is.null(reply$stored)) {
    reply$engine <- list2env(list(stored = reply$stored, handle = answered[[2]]), parent = emptyenv())
  } else if (!is.null(engine)) {
    engine$handle <- answered[[2]]
  }
  for (text in reply$warnings) warning(warningCondition(text, class = "CoreLearnWarning", call = usersCall()))
  if (!is.null(reply$error)) refuse(reply$error, kind = reply$kind)
  reply
}

engineOf <- function(model) {
  if (!inherits(model, "CoreModel")) refuse("A CoreModel is needed, not an object of the class ", class(model)[1], ".")
  if (is.null(attr(model, "engine"))) {
    refuse("This CoreModel was not fitted by pycorelearn, and does not hold its model. Fit it again.")
  }
  attr(model, "engine")
}

refuse <- function(..., kind = "OptionError") {
  stop(errorCondition(paste0(...), class = unique(c(kind, "CoreLearnError")), call = usersCall()))
}

# The outermost call into this package, without its arguments, which may be whole tables.
usersCall <- function() {
  ours <- function(frame) identical(environment(sys.function(frame)), topenv())
  call <- sys.call(Find(ours, seq_len(sys.nframe())))
  if (is.language(call[[1]])) call[1]
}

# Only what the reader knows: lists, and vectors that are bare, a matrix, or made by `column`.
plain <- function(x) {
  if (is.null(x) || inherits(x, "sent")) return(x)
  if (is.list(x) && !is.data.frame(x)) {  # the items of a classed list, such as a POSIXlt, may be of its class again
    return(structure(lapply(unname(unclass(x)), plain), names = if (!is.null(names(x))) enc2utf8(names(x))))
  }
  if (is.data.frame(x) || is.matrix(x)) return(structure(as.double(as.matrix(x)), dim = dim(x)))
  if (is.character(x) || is.factor(x)) return(enc2utf8(as.character(x)))
  if (!is.numeric(x) && !is.logical(x)) refuse("An argument of the class ", class(x)[1], " cannot be used.")
  as.vector(x)
}

# A value for each row.
column <- function(x, name = deparse(substitute(x))) {
  if (is.null(x)) return(NULL)
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (!is.atomic(x) || is.complex(x) || length(x) != NROW(x)) {
    refuse("'", name, "' must have one number, label or date in each row.", kind = "DataError")
  }
  if (is.factor(x)) {
    labels <- enc2utf8(levels(x))
    labels[is.na(labels)] <- "<NA>"
    if (anyDuplicated(labels)) refuse("'", name, "' has different levels that are written alike.", kind = "DataError")
    return(structure(as.integer(x), levels = labels,
                     class = c("sent", intersect(class(x), c("ordered", "text")), "factor")))
  }
  values <- if (is.character(x)) enc2utf8(as.vector(x)) else if (is.logical(x)) as.vector(x) else as.double(x)
  structure(values, class = c("sent", "column"))
}

# Text gets the levels that factor() gives it in this session. Python still knows it for text, which may be ids.
sendTable <- function(data) {
  columns <- Map(function(x, name) {
    column(if (is.character(x)) structure(factor(x), class = c("text", "factor")) else x, name)
  }, unname(as.list(data)), names(data))
  structure(columns, names = enc2utf8(names(data)), class = c("sent", "table"))
}

# Names come back in UTF-8, which a session in another locale does not take for its own.
ownNames <- function(returned, own) own[match(returned, enc2utf8(own))]

withOwnNames <- function(x, own) stats::setNames(x, if (length(x)) ownNames(names(x), own))

named <- function(options) {
  if (!length(options)) return(NULL)
  if (is.null(names(options)) || !all(nzchar(names(options)))) refuse("Every option needs a name.")
  for (role in intersect(names(options), c("groups", "weights"))) options[role] <- list(column(options[[role]], role))
  # A vector loses its names on the way, and these would then count by position.
  for (name in intersect(names(options), c("attrWeights", "classDistribution"))) {
    if (is.numeric(options[[name]]) && !is.null(names(options[[name]]))) options[[name]] <- as.list(options[[name]])
  }
  Filter(Negate(is.null), options)
}
