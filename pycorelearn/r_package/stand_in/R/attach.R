# Bound here, and not only imported, so that CORElearn:::attrEval and getFromNamespace find them too.
.onLoad <- function(libname, pkgname) {
  for (name in getNamespaceExports("pycorelearn")) assign(name, getExportedValue("pycorelearn", name), topenv())
}

.onAttach <- function(libname, pkgname) {
  packageStartupMessage(
    "This CORElearn is a stand-in that runs pycorelearn. The original is by Marko Robnik-Sikonja and Petr Savicky."
  )
}
