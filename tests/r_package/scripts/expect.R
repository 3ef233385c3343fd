library(pycorelearn)
options(warn = 2)
grDevices::pdf(NULL)

same <- function(found, expected) if (!identical(found, expected)) stop(deparse(sys.call()), toString(all.equal(found, expected)))

# The value of `code`, which must signal a condition of this class and text.
signals <- function(class, text, code) {
  seen <- NULL
  note <- function(condition) if (inherits(condition, class) && grepl(text, conditionMessage(condition), fixed = TRUE)) {
    seen <<- condition
    invokeRestart(if (inherits(condition, "error")) "leave" else "muffleWarning")
  }
  value <- withRestarts(withCallingHandlers(code, condition = note), leave = function() NULL)
  if (is.null(seen)) stop("no ", class, " with ", text)
  invisible(value)
}

seeded <- function(code) {
  set.seed(1)
  code
}
