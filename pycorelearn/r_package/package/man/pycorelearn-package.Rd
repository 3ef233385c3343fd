\name{pycorelearn-package}
\alias{pycorelearn-package}
\alias{pycorelearn}
\alias{versionCore}
\alias{allTests}
\alias{testClassPseudoRandom}
\alias{testCoreAttrEval}
\alias{testCoreClass}
\alias{testCoreNA}
\alias{testCoreOrdEval}
\alias{testCoreRPORT}
\alias{testCoreRand}
\alias{testCoreReg}
\alias{testTime}
\title{CORElearn's Functions, on the Engine of pycorelearn}
\description{
  The functions have the names, arguments and results of those in CORElearn, by Marko Robnik-Sikonja and Petr Savicky.
  Start at \code{\link{CoreModel}} or \code{\link{attrEval}}, and with a rare class at \code{\link{rfAuto}}. The manual
  of the Python package lists the options, and the faults of CORElearn that are fixed.

  The first call starts the Python from which \code{pycorelearn install-r} was run. Errors have the class
  \code{CoreLearnError}, and warnings \code{CoreLearnWarning}. CORElearn's self-tests, such as \code{allTests}, only
  give an error.
}
\usage{
versionCore()
}
\value{
  The versions of pycorelearn and of the CORElearn that it follows.
}
