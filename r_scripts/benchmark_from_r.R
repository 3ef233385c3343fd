# The R side of benchmarks/from_r.py. Arguments: a CSV file, the number of trees, and the number of tries.
suppressPackageStartupMessages(library(CORElearn))
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1], stringsAsFactors = TRUE)
cpu_seconds <- function(code) sum(system.time(code)[c("user.self", "sys.self")])

fit <- function(rows) {
  set.seed(1)
  CoreModel(y ~ ., rows, selectionEstimator = "InfGain", rfNoTrees = as.integer(arguments[2]), maxThreads = 1)
}
score <- function() attrEval(Species ~ ., iris, "InfGain", maxThreads = 1)

invisible(list(fit(data[1:1000, ]), score()))  # starts Python, and loads the kernels
write.csv(row.names = FALSE, data.frame(
  forest = min(replicate(as.integer(arguments[3]), cpu_seconds(model <<- fit(data)))),
  sizes = toString(getRFsizes(model)),
  small = cpu_seconds(for (i in 1:200) score()) / 200,
  stand_in = !is.null(packageDescription("CORElearn")[["Config/pycorelearn/stand-in"]])
))
