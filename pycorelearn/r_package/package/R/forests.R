# Looking inside a forest.

predictorsOf <- function(model) c(model$discAttrNames, model$numAttrNames)

rfAttrEval <- function(model) withOwnNames(ask("rfAttrEval", .model = model, .draws = TRUE), predictorsOf(model))

rfAttrEvalClustering <- function(model, dataset, clustering = NULL) {
  if (inherits(clustering, "partition")) clustering <- clustering$clustering
  found <- ask("rfAttrEvalClustering", dataset = tableFor(model, dataset, target = TRUE), clustering = column(clustering),
               .model = model, .draws = TRUE)
  levels <- if (is.null(clustering)) model$class.lev else as.character(found$levels)
  list(imp = structure(found$imp, dimnames = list(levels, ownNames(colnames(found$imp), predictorsOf(model)))), levels = levels)
}

rfOOB <- function(model) ask("rfOOB", .model = model)

rfProximity <- function(model, outProximity = TRUE) ask("rfProximity", outProximity = as.logical(outProximity), .model = model)

rfClustering <- function(model, noClusters = 4) cluster::pam(rfProximity(model, FALSE), noClusters, diss = TRUE)

rfOutliers <- function(model, dataset) {
  unname(ask("rfOutliers", dataset = tableFor(model, dataset, target = TRUE), .model = model))
}

classPrototypes <- function(model, dataset, noPrototypes = 10) {
  found <- ask("classPrototypes", dataset = tableFor(model, dataset, target = TRUE), noPrototypes = noPrototypes, .model = model)
  list(prototypes = found$prototypes + 1, clustering = as.double(found$clustering), levels = model$class.lev)
}

getRFsizes <- function(model, type = c("size", "sumdepth")) ask("getRFsizes", type = match.arg(type), .model = model)

getCoreModel <- function(model) ask("forest_record", .model = model)
