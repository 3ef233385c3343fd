\name{discretize}
\alias{discretize}
\alias{applyDiscretization}
\alias{intervalMidPoint}
\title{Turn Numbers into Intervals}
\description{
  Finds cuts for each numeric predictor, applies them, and finds a typical value in each interval.
}
\usage{
discretize(formula, data, method = c("greedy", "equalFrequency", "equalWidth"),
  estimator = NULL, discretizationLookahead = 3, discretizationSample = 0,
  maxBins = 0, equalDiscBins = 4, ...)
applyDiscretization(data, boundsList, noDecimalsInValueName = 2)
intervalMidPoint(data, boundsList, midPointMethod = c("equalFrequency", "equalWidth"))
}
\arguments{
  \item{formula}{A formula, or the name or position of the target's column.}
  \item{data}{A data frame.}
  \item{method}{How to find the cuts.}
  \item{estimator}{One of the names that \code{infoCore} lists.}
  \item{discretizationLookahead}{How many further cuts the greedy search tries when none improves the score.}
  \item{discretizationSample}{How many candidate cuts it samples; 0 for all.}
  \item{maxBins, equalDiscBins}{For each column, the most intervals of the greedy method (0 for any), and the
    number of the other methods.}
  \item{\dots}{Options, by name. An unknown one gives a warning.}
  \item{boundsList}{A result of \code{discretize}.}
  \item{noDecimalsInValueName}{The least number of decimals in an interval's name.}
  \item{midPointMethod}{The median, or the middle of the range.}
}
\value{
  A list of cuts by column, the data with factors in place of numbers, and a list of midpoints.
}
\examples{
head(applyDiscretization(iris, discretize(Species ~ ., iris, "equalWidth")))
}
