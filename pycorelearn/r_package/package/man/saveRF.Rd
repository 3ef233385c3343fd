\name{saveRF}
\alias{saveRF}
\alias{loadRF}
\alias{paramCoreIO}
\title{Read and Write CORElearn's Files}
\description{
  A forest in the two files that CORElearn reads and writes, and a model's options in its option file. To keep any
  model whole, use \code{saveRDS}.
}
\usage{
saveRF(model, fileName)
loadRF(fileName)
paramCoreIO(model, fileName, io = c("read", "write"))
}
\arguments{
  \item{model}{A model that \code{CoreModel} fitted.}
  \item{fileName}{The path of the file.}
  \item{io}{Whether to read the model's options, which changes it in place, or to write them.}
}
\value{
  \code{loadRF} gives a \code{\link{CoreModel}}.
}
