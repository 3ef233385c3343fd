# ordEval, with its text and files.

ord_eval_numbers <- function(result) {
  lapply(Filter(is.numeric, unclass(result)), function(x) as.double(aperm(as.array(x))))
}

ord_eval <- function(data, seed, options) {
  set.seed(seed)
  capture.output(result <- on_one_thread(ordEval, list(y ~ ., data), options))
  list(numbers = c(ord_eval_numbers(result), list(next_draw = runif(1))), fields = names(result),
       shapes = lapply(Filter(is.array, unclass(result)), dim), values = result$valueNames)
}

ord_eval_error <- function(data, target) {
  tryCatch({ suppressWarnings(ordEval(target, data)); "" }, error = conditionMessage)
}

ord_eval_texts <- function(data, seed, options) {
  files <- c(tempfile(), tempfile())
  on.exit(unlink(files))
  set.seed(seed)
  capture.output(result <- on_one_thread(ordEval, list(y ~ ., data, files[1], files[2]), options))
  pdf(NULL)
  on.exit(dev.off(), add = TRUE)
  list(file = readLines(files[1]), rndFile = readLines(files[2]), printed = capture.output(printOrdEval(result)),
       drawn = tryCatch(plotOrdEval(files[1], files[2], graphType = "attrBar")$attrNames, error = conditionMessage))
}

ord_eval_labels <- function(text) {
  read.table(text = text, header = TRUE, sep = ",", strip.white = TRUE)[[1]]
}
