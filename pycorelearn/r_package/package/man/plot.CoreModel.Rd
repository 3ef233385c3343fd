\name{plot.CoreModel}
\alias{plot.CoreModel}
\alias{getRpartModel}
\alias{preparePlot}
\title{Draw a Model}
\description{
  Draws a tree or a picture of a forest on the current device. Two-way trees with plain leaves are drawn by
  rpart.plot, if that is installed. \code{preparePlot} opens the device that a file's ending names.
}
\usage{
\method{plot}{CoreModel}(x, trainSet,
  rfGraphType = c("attrEval", "outliers", "scaling", "prototypes", "attrEvalCluster"),
  clustering = NULL, ...)
getRpartModel(model, dataset)
preparePlot(fileName = "Rplot", ...)
}
\arguments{
  \item{x}{A fitted model.}
  \item{trainSet}{The training data. Trees and importances do not need them.}
  \item{rfGraphType}{Which picture of a forest.}
  \item{clustering}{A cluster for each row; by default its class.}
  \item{\dots}{Arguments for rpart.plot, or for the device.}
  \item{model}{A model that \code{CoreModel} fitted.}
  \item{dataset}{Not needed.}
  \item{fileName}{The path of the file.}
}
\value{
  \code{getRpartModel} gives an object of the class \code{rpart}.
}
\examples{
plot(ctc(Species ~ ., iris))
}
