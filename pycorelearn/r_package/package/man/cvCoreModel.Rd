\name{cvCoreModel}
\alias{cvCoreModel}
\alias{cvGen}
\alias{cvGenStratified}
\alias{gatherFromList}
\title{Cross-validate}
\description{
  Cross-validates a model, or gives the parts to do so by hand.
}
\usage{
cvCoreModel(formula, data,
  model = c("rf", "rfNear", "tree", "knn", "knnKernel", "bayes", "regTree"),
  costMatrix = NULL, folds = 10, stratified = TRUE, returnModel = TRUE, ...)
cvGen(n, k)
cvGenStratified(classVal, k)
gatherFromList(lst)
}
\arguments{
  \item{formula}{A formula, or the name or position of the target's column.}
  \item{data}{A data frame.}
  \item{model}{The kind of model.}
  \item{costMatrix}{The cost of predicting a column's class for a row's class.}
  \item{folds, k}{The number of folds.}
  \item{stratified}{Whether each class is spread evenly over the folds.}
  \item{returnModel}{Whether to fit a model on all rows too.}
  \item{\dots}{Options, by name. An unknown one gives a warning.}
  \item{n}{The number of rows.}
  \item{classVal}{Each row's class.}
  \item{lst}{Lists with the same fields, such as one \code{modelEval} for each fold.}
}
\value{
  A model or a list, with the measures' \code{avgs}, \code{stds} and \code{evalList}. The generators give each
  row's fold, and \code{gatherFromList} a vector for each field.
}
\examples{
table(cvGenStratified(iris$Species, 5), iris$Species)
}
