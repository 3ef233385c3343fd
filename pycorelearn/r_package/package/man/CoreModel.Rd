\name{CoreModel}
\alias{CoreModel}
\alias{predict.CoreModel}
\alias{print.CoreModel}
\alias{display}
\alias{display.CoreModel}
\alias{destroyModels}
\title{Fit a Model and Predict}
\description{
  Forests, trees, nearest neighbours and naive Bayes. After \code{set.seed} the model is the one that CORElearn
  fits on one thread. It survives \code{saveRDS}, and a forest leaves its training rows behind.
  \code{destroyModels} does nothing, since memory frees itself.
}
\usage{
CoreModel(formula, data,
  model = c("rf", "rfNear", "tree", "knn", "knnKernel", "bayes", "regTree"),
  costMatrix = NULL, ...)
\method{predict}{CoreModel}(object, newdata, ..., costMatrix = NULL,
  type = c("both", "class", "probability"))
\method{print}{CoreModel}(x, ...)
display(x, format = c("screen", "dot"))
\method{display}{CoreModel}(x, format = c("screen", "dot"))
destroyModels(model = NULL)
}
\arguments{
  \item{formula}{A formula, or the name or position of the target's column.}
  \item{data}{A data frame.}
  \item{model}{The kind of model. For \code{destroyModels}, a fitted one.}
  \item{costMatrix}{The cost of predicting a column's class for a row's class.}
  \item{\dots}{CORElearn's options, such as \code{rfNoTrees} or \code{selectionEstimator}. An unknown one gives a
    warning.}
  \item{object}{A fitted model.}
  \item{newdata}{A data frame with the predictors.}
  \item{type}{What to return.}
  \item{x}{A fitted model.}
  \item{format}{Plain text, or Graphviz's language.}
}
\value{
  A list of the class \code{CoreModel}. A prediction is a factor \code{class} and a matrix of \code{probabilities},
  or in regression a vector. \code{display} prints a tree, and returns the text.
}
\examples{
set.seed(1)
forest <- CoreModel(Species ~ ., iris, model = "rf", rfNoTrees = 20)
predict(forest, iris[c(1, 51), ])
}
