# R's values and calls, in the forms that Python compares.

started <- Sys.time()

# A value as its parts: a list of vectors, each under the path that leads to it, such as "$class" or "$m (dim)".
parts_of <- function(value) {
  parts <- new.env()
  seen <- list()
  add <- function(path, x) {
    part <- if (is.character(x)) I(without_temporary_names(as.vector(x))) else stored_numbers(x)
    assign(as.character(length(parts)), list(path, part), parts)
  }
  visit <- function(x, path) {
    if (is.function(x) || reads_the_clock(x) || inherits(x, "connection")) return()
    if (is.environment(x)) {
      if (identical(x, topenv(x)) || any(vapply(seen, identical, NA, x))) return()
      seen[[length(seen) + 1]] <<- x
      return(visit(as.list.environment(x, sorted = TRUE), path))
    }
    if (is.language(x)) return(add(path, paste(trimws(deparse(x, 500L, nlines = 50)), collapse = " ")))
    if (isS4(x)) for (slot in names(attributes(x))) visit(attr(x, slot), paste0(path, "@", slot))
    if (inherits(x, "CoreModel")) x$modelID <- NULL
    if (is.list(x)) {
      items <- unclass(x)
      steps <- steps_to(items)
      for (i in seq_along(items)) visit(items[[i]], paste0(path, steps[i]))
    } else if (is.null(x)) {
      add(path, "NULL")
    } else if (is.atomic(x)) {
      add(path, if (is.factor(x) || is.complex(x)) as.character(x) else unclass(x))
    }
    for (name in c(if (is.atomic(x)) "names", "levels", "dim", "dimnames")) {
      if (!is.null(about <- attr(x, name, exact = TRUE))) add(sprintf("%s (%s)", path, name), c(unlist(about), NULL))
    }
  }
  visit(value, "")
  unname(mget(as.character(seq_len(length(parts)) - 1L), parts))
}

steps_to <- function(items) {
  labels <- if (is.null(names(items))) character(length(items)) else names(items)
  ifelse(nzchar(labels) & !duplicated(labels), paste0("$", labels), sprintf("[[%d]]", seq_along(items)))
}

# Timings and temporary files differ between any two runs.
reads_the_clock <- function(x) {
  if (inherits(x, "POSIXt")) return(isTRUE(all(x >= started & x <= Sys.time())))
  timing <- is.double(x) && length(x) == 1 && any(names(x) %in% c("elapsed", "user.self", "sys.self"))
  timing || inherits(x, "proc_time") || (inherits(x, "difftime") && length(x) == 1 && isTRUE(x %% 1 != 0 | x == 0))
}

without_temporary_names <- function(text) replace(text, which(startsWith(text, tempdir())), "a temporary file")

# Enough of the random stream's state to tell it from another.
stream_state <- function() {
  state <- as.double(globalenv()$.Random.seed)
  sum(state * seq_along(state), na.rm = TRUE)
}

# The fields of Column in calls.py, and a sum by which to tell whether both sides were given the same values.
column_of <- function(x, name) {
  kind <- if (is.ordered(x)) "ordered" else if (is.factor(x)) "factor" else if (is.character(x)) "text" else
    if (is.logical(x)) "logical" else "number"
  known <- x[!is.na(x)]
  distinct <- length(unique(known))
  about <- list(name = name, kind = kind, rows = length(x), missing = length(x) - length(known), distinct = distinct)
  if (is.character(x) || is.factor(x)) {
    known <- as.factor(known)
    about$levels <- I(without_temporary_names(levels(known)))
    about$unused <- I(levels(known)[tabulate(known, nlevels(known)) == 0])
    about$ids <- is.character(x) && distinct > max(20, 0.8 * length(known))
  } else if (length(known)) {
    about$quantiles <- stats::quantile(as.double(known), names = FALSE, type = 1)
  }
  c(about, checksum = sum(as.double(known) * sqrt(seq_along(known))))
}

columns_of <- function(x) {
  if (is.matrix(x)) x <- as.data.frame(x)
  if (is.atomic(x)) x <- list(x)
  columns <- Filter(function(column) is.atomic(column) && !is.null(column), as.list(x))
  unname(Map(column_of, columns, if (is.null(names(columns))) character(length(columns)) else names(columns)))
}

# The fields of Call in calls.py.
call_of <- function(arguments) {
  arguments <- Filter(Negate(is.null), arguments[nzchar(names(arguments))])
  single <- vapply(arguments, function(x) is.atomic(x) && length(x) == 1, NA)
  facts <- list(other_classes = has_other_classes(arguments$predictedClass, arguments$predictedProb))
  tables <- Filter(function(x) is.atomic(x) || is.data.frame(x) || identical(class(x), "list"), arguments[!single])
  if (!is.null(frame <- frame_of(arguments[["formula"]], arguments[["data"]]))) {
    tables[c("data", "frame")] <- list(NULL, frame)
    facts <- c(facts, facts_of_terms(attr(frame, "terms")))
  }
  plain <- function(x) if (is.numeric(x) || is.logical(x)) as.vector(x) else without_temporary_names(as.character(x))
  list(arguments = lapply(arguments[single], plain), tables = lapply(Filter(length, tables), columns_of), facts = facts)
}

# NULL for a faulty formula, which the call itself will report.
frame_of <- function(formula, data) {
  tryCatch(error = function(problem) NULL, {
    if (inherits(formula, "formula")) {
      suppressWarnings(stats::model.frame(formula, data, na.action = stats::na.pass))
    } else if (length(formula) == 1) {
      target <- if (is.character(formula)) match(formula, names(data)) else formula
      as.data.frame(data)[c(target, seq_along(data)[-target])]
    }
  })
}

facts_of_terms <- function(terms) {
  if (is.null(terms)) return(NULL)
  uses <- attr(terms, "factors")
  variables <- as.list(attr(terms, "variables"))[-(1:2)]
  list(removes = length(uses) > 0 && any(rowSums(uses)[-1] == 0), transforms = any(vapply(variables, is.call, NA)))
}

has_other_classes <- function(classes, probabilities) {
  is.matrix(probabilities) && length(classes) == nrow(probabilities) &&
    !identical(as.integer(as.factor(classes)), max.col(probabilities, "first"))
}
