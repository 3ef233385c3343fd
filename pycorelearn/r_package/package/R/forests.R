# Looking inside a forest.

predictorsOf <- function(model) c(model$discAttrNames, model$numAttrNames)

rfAttrEval <- function(model) withOwnNames(ask("rfAttrEval", .model = model, .draws = TRUE), predictorsOf(model))

rfAttrEvalClustering <- function(model, dataset, clustering = NULL) {
  if (inherits(clustering, "partition")) clustering <- clustering$clustering
  found <- ask("rfAttrEvalClustering", dataset = tableFor(model, dataset, target = TRUE),
               clustering = column(clustering),
               .model = model, .draws = TRUE)
  levels <- if (is.null(clustering)) model$class.lev else as.character(found$levels)
  list(imp = structure(found$imp, dimnames = list(levels, ownNames(colnames(found$imp), predictorsOf(model)))),
       levels = levels)
}

rfOOB <- function(model) ask("rfOOB", .model = model)

rfProximity <- function(model, outProximity = TRUE) ask("rfProximity", outProximity = as.logical(outProximity),
                                                        .model = model)

rfClustering <- function(model, noClusters = 4) {
  found <- ask("rfClustering", noClusters = noClusters, .model = model)
  found$medoids <- found$id.med <- found$medoids + 1L
  found$objective <- unlist(found$objective)
  found$isolation <- factor(found$isolation, c("no", "L", "L*"))
  rownames(found$clusinfo) <- NULL
  if (!is.null(found$silinfo)) {
    rownames(found$silinfo$widths) <- as.integer(rownames(found$silinfo$widths)) + 1L
    names(found$silinfo$clus.avg.widths) <- NULL
  }
  requireNamespace("cluster", quietly = TRUE)  # for its methods, such as print
  structure(c(found, list(diss = NULL, call = usersCall())), class = c("pam", "partition"))
}

# A row without a target has no score, but keeps its place, so that the scores can pick rows of the data.
rfOutliers <- function(model, dataset) {
  rows <- tableFor(model, dataset, target = TRUE)
  scores <- ask("rfOutliers", dataset = rows, .model = model)
  replace(rep(NA_real_, length(rows[[1]])), as.integer(names(scores)), scores)
}

classPrototypes <- function(model, dataset, noPrototypes = 10) {
  found <- ask("classPrototypes", dataset = tableFor(model, dataset, target = TRUE), noPrototypes = noPrototypes,
               .model = model)
  list(prototypes = found$prototypes + 1, clustering = as.double(found$clustering), levels = model$class.lev)
}

getRFsizes <- function(model, type = c("size", "sumdepth")) ask("getRFsizes", type = match.arg(type), .model = model)

getCoreModel <- function(model) ask("forest_record", .model = model)
