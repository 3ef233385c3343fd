# Data frames in R's less usual forms of storage, beside what R itself says that they hold.

saved_by <- function(write) {
  file <- tempfile()
  write(file)
  hex_of(file)
}

deferred_strings <- function(scipen) {
  old <- options(scipen = scipen)
  on.exit(options(old))
  doubles <- c(7, NA, NaN, Inf, -Inf, 1e5, 123456, 0.1 + 0.2, 1 / 3, 1e-4, 1.5e-5, -0, 1e15, 1e-300, 2^53, 99999.5)
  doubles <- c(doubles, signif(exp(seq(-25, 40, length.out = 84)) * c(1, -1), rep_len(1:17, 84)))
  integers <- rep_len(c(7L, NA, 100000L, -2000000L, .Machine$integer.max), 100)
  table <- list2DF(list(
    doubles = as.character(doubles), integers = as.character(integers), sequence = as.character(100050:99951),
    levels = as.factor(integers)))
  file <- saved_by(function(file) saveRDS(table, file))
  c(list(file = file), lapply(table, function(column) ifelse(is.na(column), "missing", as.character(column))))
}

compact_vectors <- function() {
  table <- list2DF(list(
    down = 3:1, through_zero = 1:-1, large = (2^31 + 2):2^31, sorted = sort(c(2.5, 1, 9)),
    text = .Internal(wrap_meta(as.character(3:1), 0L, 0L)), days = structure(2:0, class = "Date")))
  list(file = saved_by(function(file) saveRDS(table, file)))
}

crowded_workspace <- function() {
  space <- new.env(parent = globalenv())
  evalq({
    a_fit <- glm(am ~ wt, binomial, mtcars)
    bytes <- structure(as.raw(0:255), note = "x")
    compiled <- compiler::cmpfun(function(x, ...) for (i in x) if (i) function(y) y ~ i else switch(i, a = , b = 1))
    environments <- list(new.env(), baseenv(), emptyenv(), .BaseNamespaceEnv, asNamespace("stats"),
                         as.environment("package:stats"), (function(unused, lazy) environment())(lazy = 1 + 1))
    huge <- 1:2e9
    others <- list(sum, `if`, 1i, quote(a[, 1]), expression(1), methods::getClass("numeric"), methods::new("externalptr"))
    table <- data.frame(x = c(1.5, 2), y = factor(c("p", "q")))
  }, space)
  writing <- function(...) saved_by(function(file) suppressWarnings(save(list = ls(space), envir = space, file = file, ...)))
  list(binary = writing(compress = "xz"), text = writing(ascii = TRUE, compress = "xz"))
}

odd_columns <- function() {
  table <- data.frame(x = 1:4, y = c("p", "p", "q", "q"), scaled = scale(c(1, 1, 3, 3), scale = FALSE))
  table$matrix <- diag(4)
  table$nested <- data.frame(a = 1:4)
  table$list <- list(1:2, "a", NULL, sum)
  table$bytes <- as.raw(1:4)
  table$complex <- 1i * 1:4
  table$parts <- as.POSIXlt(as.Date("2024-01-01") + 1:4)
  table$never <- structure(rep(Inf, 4), class = "Date")
  list(file = saved_by(function(file) saveRDS(table, file)))
}

as_rds <- function(table) {
  table$zip <- as.character(table$zip)
  table$day <- as.Date(as.character(table$day))
  table$member <- as.logical(as.character(table$member))
  list(file = saved_by(function(file) saveRDS(table, file)))
}
