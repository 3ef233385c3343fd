\name{calibrate}
\alias{calibrate}
\alias{applyCalibration}
\alias{reliabilityPlot}
\title{Calibrate Probabilities}
\description{
  Learns steps from scores to probabilities that hold, applies them, and draws how well probabilities hold.
}
\usage{
calibrate(correctClass, predictedProb, class1 = 1,
  method = c("isoReg", "binIsoReg", "binning", "mdlMerge"), weight = NULL,
  noBins = 10, assumeProbabilities = FALSE)
applyCalibration(predictedProb, calibration)
reliabilityPlot(probScore, trueProb, titleText = "", boxing = "equipotent",
  noBins = 10, classValue = 1, printWeight = FALSE)
}
\arguments{
  \item{correctClass, trueProb}{Each row's class. \code{trueProb} may also hold probabilities.}
  \item{predictedProb, probScore}{Each row's score for one class.}
  \item{class1, classValue}{That class, by label or position.}
  \item{method}{How to find the steps.}
  \item{weight}{Each row's weight.}
  \item{noBins}{The number of bins.}
  \item{assumeProbabilities}{Whether the scores lie from 0 to 1.}
  \item{calibration}{A result of \code{calibrate}.}
  \item{titleText}{The title.}
  \item{boxing}{\code{"equipotent"}, \code{"equidistant"} or \code{"unique"}.}
  \item{printWeight}{Whether to show each bin's rows.}
}
\value{
  The upper end of each \code{interval} and its \code{calProb}; and the calibrated probabilities.
}
\examples{
calibrate(factor(c("a", "b", "a", "b")), c(0.9, 0.6, 0.5, 0.1))
}
