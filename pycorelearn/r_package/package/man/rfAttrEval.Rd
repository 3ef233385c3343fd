\name{rfAttrEval}
\alias{rfAttrEval}
\alias{rfAttrEvalClustering}
\alias{rfOOB}
\alias{rfProximity}
\alias{rfClustering}
\alias{rfOutliers}
\alias{classPrototypes}
\alias{getRFsizes}
\alias{getCoreModel}
\alias{withTrainingRows}
\title{Look Inside a Forest}
\description{
  Importances, out-of-bag figures, proximities, clusters, outliers, typical rows and the trees themselves. A forest
  that went through a file or another process has no training rows. Those functions that take no \code{dataset}
  then need \code{withTrainingRows} first, if they use rows.
}
\usage{
rfAttrEval(model)
rfAttrEvalClustering(model, dataset, clustering = NULL)
rfOOB(model)
rfProximity(model, outProximity = TRUE)
rfClustering(model, noClusters = 4)
rfOutliers(model, dataset)
classPrototypes(model, dataset, noPrototypes = 10)
getRFsizes(model, type = c("size", "sumdepth"))
getCoreModel(model)
withTrainingRows(model, data, groups = NULL, weights = NULL)
}
\arguments{
  \item{model}{A model that \code{CoreModel} fitted.}
  \item{dataset}{The training data.}
  \item{clustering}{A cluster for each row; by default its class.}
  \item{outProximity}{Proximities, or else distances.}
  \item{noClusters}{The number of clusters.}
  \item{noPrototypes}{The most rows for each class.}
  \item{type}{Each tree's leaves, or the sum of their depths.}
  \item{data}{The training data.}
  \item{groups, weights}{Those that the forest was fitted with, if any.}
}
\value{
  CORElearn's vectors, matrices and lists. \code{rfClustering} gives a result of \code{cluster::pam}, and
  \code{withTrainingRows} a model.
}
\examples{
rfAttrEval(CoreModel(Species ~ ., iris, rfNoTrees = 20))
}
