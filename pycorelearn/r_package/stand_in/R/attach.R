.onAttach <- function(libname, pkgname) {
  packageStartupMessage(
    "This CORElearn is a stand-in that runs pycorelearn. The original is by Marko Robnik-Sikonja and Petr Savicky."
  )
}
