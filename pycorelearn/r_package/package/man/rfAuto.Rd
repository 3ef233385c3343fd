\name{rfAuto}
\alias{rfAuto}
\alias{ctc}
\alias{pctb}
\alias{tune}
\alias{print.CoreTuning}
\title{Models for a Rare Class}
\description{
  \code{rfAuto} is a forest that needs no tuning, and calibrates itself. \code{ctc} is a consolidated tree, as in
  Weka's J48Consolidated, and \code{pctb} is PCTBagging. \code{tune} searches the node weights and smoothing values
  of CORElearn's forest.
}
\usage{
rfAuto(formula, data, costMatrix = NULL, ...)
ctc(formula, data, ...)
pctb(formula, data, ...)
tune(formula, data, ...)
\method{print}{CoreTuning}(x, ...)
}
\arguments{
  \item{formula}{A formula, or the name or position of the target's column.}
  \item{data}{A data frame.}
  \item{costMatrix}{The cost of predicting a column's class for a row's class.}
  \item{\dots}{The options of the Python function, such as \code{seed}, or \code{groups} and \code{weights} with a
    value for each row.}
  \item{x}{A result of \code{tune}.}
}
\value{
  A \code{\link{CoreModel}}. \code{tune} gives a list with the \code{model}, the \code{grid}, the \code{best}
  options and the decision \code{rule}.
}
\examples{
rare <- droplevels(iris[c(51:60, 101:150), ])
display(ctc(Species ~ ., rare))
}
