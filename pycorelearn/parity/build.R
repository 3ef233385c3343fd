# Which CORElearn is loaded. Runs on tables and on scripts share this file.

is_stand_in <- function() {
  description <- file.path(getNamespaceInfo("CORElearn", "path"), "DESCRIPTION")
  identical(read.dcf(description, "Config/pycorelearn/stand-in")[[1]], "true")
}

# These scores take only sums, products and roots, which round alike everywhere unless the compiler fuses them.
rounds_plainly <- function() {
  row <- 1:40
  data <- data.frame(y = (row * 37) %% 41 / 7, a = (row * 11) %% 17, b = (row * 7) %% 23, c = factor(row %% 3))
  scores <- CORElearn::attrEval("y", data, "MSEofMean", maxThreads = 1)
  identical(unname(scores), c(-0x1.4aedb6db6db71p+1, -0x1.324924924924ep+1, -0x1.5bdb43cc9e501p+1))
}

versions <- function() {
  list(R = as.character(getRversion()), CORElearn = as.character(package_version(getNamespaceVersion("CORElearn"))),
       arithmetic = if (rounds_plainly()) "plain" else "fused")
}
