# Runs a script of examples/workflows beside its data, and returns the named variables and what it printed.
run_workflow <- function(script, csv, variables) {
  folder <- tempfile()
  dir.create(folder)
  previous <- setwd(folder)
  on.exit({setwd(previous); unlink(folder, recursive = TRUE)})
  writeLines(csv, "data.csv")
  workspace <- new.env()
  printed <- capture.output(invisible(suppressWarnings(eval(parse(text = script), workspace))))
  c(mget(variables, workspace), list(printed = printed, next_draw = runif(1)))
}
