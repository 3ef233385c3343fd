\name{ordEval}
\alias{ordEval}
\alias{printOrdEval}
\alias{plot.ordEval}
\alias{plotOrdEval}
\title{Evaluate Ordered Attributes}
\description{
  Finds what a step up or down from each value of an attribute does to an ordered target, such as a rating.
}
\usage{
ordEval(formula, data, file = NULL, rndFile = NULL,
  variant = c("allNear", "attrDist1", "classDist1"), ...)
printOrdEval(x)
\method{plot}{ordEval}(x, graphType = c("avBar", "attrBar", "avSlope"), ...)
plotOrdEval(file, rndFile = NULL, ...)
}
\arguments{
  \item{formula}{A formula, or the name or position of the target's column.}
  \item{data}{A data frame.}
  \item{file, rndFile}{Files for the scores, and for what chance gives.}
  \item{variant}{Which neighbours count.}
  \item{\dots}{Options, such as \code{ordEvalNoRandomNormalizers}. For a picture: \code{attrIdx},
    \code{graphTitle}, \code{xlabel}, \code{colors}, and for bars \code{ciType}, \code{ciDisplay},
    \code{ciDecorate}, \code{ylabLeft} and \code{ylabRight}.}
  \item{x}{A result of \code{ordEval}.}
  \item{graphType}{Bars for each value, bars for each attribute, or slopes.}
}
\value{
  A list of the class \code{ordEval}, with the reinforcements by value and by attribute.
}
\examples{
plot(ordEval(class ~ ., ordDataGen(200)), graphType = "attrBar")
}
