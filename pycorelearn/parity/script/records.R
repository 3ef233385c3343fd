# What a run leaves for records.py: a line of JSON for each event, and a file with the numbers of all values.
# Each write opens its file anew, since the script may close every connection, or crash.

record <- function(event, ...) {
  log <- file(file.path(setting("RECORDS"), "events"), "ab")
  on.exit(close(log))
  writeLines(as_json(list(event = event, ...)), log, useBytes = TRUE)
}

stored_numbers <- function(x) {
  path <- file.path(setting("RECORDS"), "numbers")
  start <- sum(file.size(path), na.rm = TRUE) / 8
  numbers <- file(path, "ab")
  on.exit(close(numbers))
  writeBin(as.double(x), numbers)
  list(start = start, stop = start + length(x))
}

# A vector of length 1 is a single value, unless it is in I().
as_json <- function(x) {
  if (is.null(x)) return("null")
  items <- if (is.list(x)) vapply(x, as_json, "") else json_values(x)
  if (is.list(x) && !is.null(names(x))) {
    return(paste0("{", paste0(json_values(names(x)), ":", items, collapse = ",", recycle0 = TRUE), "}"))
  }
  if (is.list(x) || length(x) != 1 || inherits(x, "AsIs")) paste0("[", paste(items, collapse = ","), "]") else items
}

json_values <- function(x) {
  if (is.numeric(x)) return(sub("Inf", "Infinity", sub("NA", "NaN", sprintf("%.17g", as.double(x)))))
  if (is.logical(x)) return(ifelse(is.na(x), "null", tolower(x)))
  escaped <- gsub("\n", "\\n", gsub('(["\\\\])', "\\\\\\1", enc2utf8(x), useBytes = TRUE), fixed = TRUE, useBytes = TRUE)
  ifelse(is.na(x), "null", paste0('"', escaped, '"'))
}
