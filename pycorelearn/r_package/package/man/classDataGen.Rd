\name{classDataGen}
\alias{classDataGen}
\alias{regDataGen}
\alias{ordDataGen}
\title{Generate Test Data}
\description{
  CORElearn's artificial problems, for classes, numbers and ordered values.
}
\usage{
classDataGen(noInst, t1 = 0.7, t2 = 0.9, t3 = 0.34, t4 = 0.32, p1 = 0.5,
  classNoise = 0)
regDataGen(noInst, t1 = 0.8, t2 = 0.5, noise = 0.1)
ordDataGen(noInst, classNoise = 0)
}
\arguments{
  \item{noInst}{The number of rows.}
  \item{t1, t2, t3, t4}{How strongly the attributes depend on the target.}
  \item{p1}{The share of the first class.}
  \item{classNoise}{The share of rows whose class is drawn anew.}
  \item{noise}{The size of the noise in the response.}
}
\value{
  A data frame.
}
\examples{
head(classDataGen(10))
}
