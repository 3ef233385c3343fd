\name{modelEval}
\alias{modelEval}
\alias{noEqualRows}
\title{Judge Predictions}
\description{
  Measures predictions against the truth. A factor's first level is the positive class. \code{noEqualRows} counts
  the rows that two tables share.
}
\usage{
modelEval(model = NULL, correctClass, predictedClass, predictedProb = NULL,
  costMatrix = NULL, priorClProb = NULL, avgTrainPrediction = NULL, beta = 1)
noEqualRows(data1, data2, tolerance = 1e-05, countOnce = TRUE)
}
\arguments{
  \item{model}{The model that predicted, or \code{NULL}.}
  \item{correctClass, predictedClass}{The true and the predicted classes, or numbers.}
  \item{predictedProb}{A matrix with a column for each class.}
  \item{costMatrix}{The cost of predicting a column's class for a row's class.}
  \item{priorClProb}{The classes' shares, for the information score.}
  \item{avgTrainPrediction}{The training mean. Without a model, it asks for regression's measures.}
  \item{beta}{The weight of recall in the F measure.}
  \item{data1, data2}{Tables with the same columns.}
  \item{tolerance}{How far equal rows may differ in all.}
  \item{countOnce}{Whether a row of \code{data1} counts once, or for each match.}
}
\value{
  A list of measures, such as \code{accuracy}, \code{AUC} and \code{predictionMatrix}, or \code{MSE} and
  \code{MAE}. One that is undefined is \code{NaN}.
}
\examples{
modelEval(NULL, factor(c("a", "b", "b")), factor(c("a", "a", "b")))$recall
}
