# CORElearn's own files: forests from saveRF, option files, and tables that R saved. Files cross as hexadecimal text.

hex_of <- function(file) paste(readBin(file, "raw", file.size(file)), collapse = "")

file_from_hex <- function(hex, file = tempfile()) {
  starts <- seq(1, nchar(hex), by = 2)
  writeBin(as.raw(strtoi(substring(hex, starts, starts + 1), 16L)), file)
  file
}

# The formula belongs to the base environment, or saveRF would write out this function's variables too.
forest_on <- function(formula, data, options) {
  set.seed(1)
  on_one_thread(CoreModel, list(as.formula(formula, env = baseenv()), data, model = "rf"), options)
}

probabilities_of <- function(fit, newdata, options = list()) {
  if (!is.null(fit)) on_one_thread(predict, list(fit, newdata, type = "probability"), options)
}

quietly <- function(expression) {
  capture.output(value <- expression)
  value
}

# The companion holds the model's number, which must not depend on the models that earlier calls have left.
save_and_load_forest <- function(formula, data, options, prediction) {
  destroyModels()
  fit <- forest_on(formula, data, options)
  file <- tempfile()
  saveRF(fit, file)
  list(trees = hex_of(file), companion = hex_of(paste0(file, ".Rda")),
       fitted = probabilities_of(fit, data, prediction),
       loaded = probabilities_of(quietly(loadRF(file)), data, prediction))
}

# With factor(x) in the formula, CORElearn's own predictions change from one call to the next.
save_forest <- function(formula, data, options) {
  destroyModels()
  saved_files(forest_on(formula, data, options))
}

saved_files <- function(fit) {
  file <- tempfile()
  saveRF(fit, file)
  list(trees = hex_of(file), companion = hex_of(paste0(file, ".Rda")))
}

# As a user would call it: the companion then holds the caller's variables, compiled functions among them.
save_forest_from_a_function <- function(n_columns, with_bytes) {
  destroyModels()
  set.seed(1)
  caller <- function() {
    data <- data.frame(y = factor(rep(c("a", "b"), 3)), matrix(sample(6 * n_columns) %% 7, 6))
    helper <- compiler::cmpfun(function(x) x + 1)
    private <- if (with_bytes) as.raw(1:3) else new.env()
    fit <- suppressWarnings(CoreModel(y ~ ., data, model = "rf", rfNoTrees = 3, maxThreads = 1))
    c(saved_files(fit), list(data = data, fitted = probabilities_of(fit, data)))
  }
  environment(caller) <- list2env(list(n_columns = n_columns, with_bytes = with_bytes), parent = globalenv())
  caller()
}

load_our_forest <- function(trees, companion, newdata) {
  file <- file_from_hex(trees)
  file_from_hex(companion, paste0(file, ".Rda"))
  fit <- quietly(loadRF(file))
  list(probabilities = probabilities_of(fit, newdata), classes = fit$class.lev, leaves = getRFsizes(fit))
}

# The first line names the day on which CORElearn was built.
option_lines <- function(fit) {
  file <- tempfile()
  paramCoreIO(fit, file, "write")
  readLines(file, warn = FALSE)[-1]
}

write_options <- function(data, model, options) {
  option_lines(on_one_thread(CoreModel, list(y ~ ., data, model = model), options))
}

read_our_options <- function(data, lines) {
  fit <- forest_on("y ~ .", data, list(rfNoTrees = 1))
  file <- tempfile()
  writeLines(lines, file)
  complaints <- capture.output(paramCoreIO(fit, file, "read"))
  list(complaints = complaints, lines = option_lines(fit))
}

# A CoreModel is only a number in a table of models, so once that is freed, the next model to be fitted answers for it.
restore_model_object <- function(data) {
  destroyModels()
  fit <- forest_on("y ~ .", data, list(rfNoTrees = 5))
  before <- probabilities_of(fit, data)
  file <- tempfile()
  saveRDS(fit, file)
  destroyModels()
  data$y <- rev(data$y)
  forest_on("y ~ .", data, list(rfNoTrees = 5))
  list(before = before, after = probabilities_of(readRDS(file), data), file = hex_of(file))
}

saved_tables <- function() {
  table <- data.frame(
    size = c(1.5, NA, -1234.25), count = c(1L, 2L, NA), colour = factor(c("red", NA, "blue"), c("red", "green", "blue")),
    grade = ordered(c("low", "high", "low"), c("low", "high")), name = c("Zo\u00eb", NA, "a, \"b\""),
    flag = c(TRUE, NA, FALSE), day = as.Date(c("2024-01-31", NA, "1969-12-31")),
    time = as.POSIXct(c("2024-01-31 12:30:00", NA, "2024-07-01 00:00:01"), tz = "UTC"))
  other <- table[c(3, 1), 1:2]
  written <- function(write) {
    file <- tempfile()
    write(file)
    hex_of(file)
  }
  list(
    gzip.rds = written(function(file) saveRDS(table, file)),
    xz.rds = written(function(file) saveRDS(table, file, compress = "xz")),
    old.rds = written(function(file) saveRDS(table, file, compress = "bzip2", version = 2)),
    text.rds = written(function(file) saveRDS(table, file, ascii = TRUE, compress = FALSE)),
    one.RData = written(function(file) save(table, pi, file = file)),
    two.rda = written(function(file) save(table, other, file = file)),
    matrix.rds = written(function(file) saveRDS(diag(2), file)),
    nested.rds = written(function(file) saveRDS(data.frame(a = 1:2, m = I(diag(2))), file)),
    huge.rds = written(function(file) saveRDS(list2DF(list(a = 1:2e9)), file)),
    write.csv = written(function(file) write.csv(table, file, fileEncoding = "UTF-8")),
    write2.csv = written(function(file) write.csv2(table, file, fileEncoding = "UTF-8")),
    table.tsv = written(function(file) write.table(table, file, sep = "\t", qmethod = "double", fileEncoding = "UTF-8")))
}
