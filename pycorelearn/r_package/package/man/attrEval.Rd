\name{attrEval}
\alias{attrEval}
\alias{infoCore}
\title{Score Attributes}
\description{
  Scores each predictor for how much it says about the target. Higher is better.
}
\usage{
attrEval(formula, data, estimator, costMatrix = NULL, outputNumericSplits = FALSE,
  ...)
infoCore(what = c("attrEval", "attrEvalReg"))
}
\arguments{
  \item{formula}{A formula, or the name or position of the target's column.}
  \item{data}{A data frame.}
  \item{estimator}{One of the names that \code{infoCore} lists.}
  \item{costMatrix}{The cost of predicting a column's class for a row's class.}
  \item{outputNumericSplits}{Whether to return each numeric column's best cut too.}
  \item{\dots}{Options, by name. An unknown one gives a warning.}
  \item{what}{The estimators for classes, or for numbers.}
}
\value{
  A named vector in the order of the columns, or a list of \code{attrEval} and \code{splitPointNum}. A column that
  cannot be split scores \code{-.Machine$double.xmax}.
}
\examples{
attrEval(Species ~ ., iris, "InfGain")
}
