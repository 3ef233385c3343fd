# R reads this in place of the user's profile, just before the script. All of it lives outside the global environment,
# which belongs to the script. The settings come as environment variables, so no path is ever parsed as code.

local(envir = new.env(parent = baseenv()), {
  setting <- function(name) Sys.getenv(paste0("PYCORELEARN_PARITY_", name))
  ours <- setting("SIDE") == "pycorelearn"
  for (part in c("../build.R", "records.R", "describe.R", "confine.R", "watch.R")) {
    sys.source(file.path(setting("SOURCES"), part), environment())
  }

  # R processes that the script starts are to find the same CORElearn, and the user's own profile.
  .libPaths(c(setting("LIBRARY"), .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  if (nzchar(setting("PROFILE"))) Sys.setenv(R_PROFILE_USER = setting("PROFILE")) else Sys.unsetenv("R_PROFILE_USER")

  watch_script()
  if (ours) loadNamespace("CORElearn")  # before the script can change the libraries
  confine_writing()
  profiles <- Filter(file.exists, c(setting("PROFILE"), ".Rprofile", "~/.Rprofile"))
  if (length(profiles)) source(profiles[[1]])

  # A script without set.seed must draw alike on both sides, also after rm(list = ls(all = TRUE)).
  reseed <- function() if (is.null(globalenv()$.Random.seed)) set.seed(as.integer(setting("SEED")))
  precede(baseenv(), "rm", bquote(on.exit(.(reseed)())))
  reseed()
})
