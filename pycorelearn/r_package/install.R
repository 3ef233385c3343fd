# Arguments: the library, or "default", and then the folders of the source packages.
arguments <- commandArgs(trailingOnly = TRUE)
sources <- arguments[-1]
library <- arguments[1]
chosen <- library != "default"

fail <- function(...) {
  message(...)
  quit(status = 1)
}

if (!chosen) {
  own <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1])
  library <- if (file.access(.libPaths()[1], 2) == 0) .libPaths()[1] else own
}
if (grepl(.Platform$path.sep, library, fixed = TRUE)) {
  fail("R cannot use a library with '", .Platform$path.sep, "' in its path: ", library)
}

holdsOriginal <- function(place) {
  description <- file.path(place, "CORElearn", "DESCRIPTION")
  if (!file.exists(description)) return(dir.exists(dirname(description)))
  is.na(read.dcf(description, "Config/pycorelearn/stand-in")[1])
}

if ("CORElearn" %in% basename(sources)) {
  real <- Filter(holdsOriginal, unique(c(library, .libPaths())))
  if (length(real) && (!chosen || real[1] == library)) {
    fail("The real CORElearn is installed in ", real[1],
         ", and the stand-in never replaces it. Nothing was installed. ",
         "Give another folder as --library, or leave out --as-corelearn.")
  }
  if (length(real)) cat("hides: ", real[1], "\n", sep = "")
}

if (!nzchar(system.file(package = "reticulate", lib.loc = c(library, .libPaths())))) {
  fail("R lacks the package reticulate. Install it with install.packages(\"reticulate\"), ",
       "apt install r-cran-reticulate, or conda install r-reticulate.")
}
dir.create(library, recursive = TRUE, showWarnings = FALSE)
if (!dir.exists(library) || file.access(library, 2) != 0) fail("The library ", library, " cannot be written to.")

# R CMD INSTALL pastes its arguments into R code and shell commands, so it sees only a temporary folder of ours.
staging <- file.path(dirname(sources[1]), "library")
dir.create(staging)
.libPaths(c(staging, library, .libPaths()))
Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
for (source in sources) {
  command <- c("CMD", "INSTALL", "--no-test-load", "-l", shQuote(staging), shQuote(source))
  log <- suppressWarnings(system2(file.path(R.home("bin"), "R"), command, stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(log, "status"))) fail("R could not install ", basename(source), ": ", paste(log, collapse = "\n"))
}
tryCatch(invisible(pycorelearn::versionCore()), error = function(problem) {
  fail("R cannot run this Python, so nothing was installed. ", conditionMessage(problem))
})

for (package in basename(sources)) {
  unlink(file.path(library, package), recursive = TRUE, expand = FALSE)
  if (!file.copy(file.path(staging, package), library, recursive = TRUE)) fail("Copying into ", library, " failed.")
}
cat("library: ", library, "\n", sep = "")
