# Pictures of models and of their reliability, on the current device.

preparePlot <- function(fileName = "Rplot", ...) {
  ending <- if (grepl(".", basename(fileName), fixed = TRUE)) tolower(sub(".*[.]", "", fileName)) else "none"
  switch(ending,
    pdf = grDevices::pdf(fileName, ...),
    ps = , eps = grDevices::postscript(fileName, horizontal = FALSE, ...),
    jpg = , jpeg = grDevices::jpeg(fileName, ...),
    tif = , tiff = grDevices::tiff(fileName, ...),
    bmp = grDevices::bmp(fileName, ...),
    png = grDevices::png(fileName, ...),
    emf = getExportedValue("grDevices", "win.metafile")(fileName, ...),
    if (grDevices::dev.cur() == 1) grDevices::dev.new()
  )
  invisible()
}

plot.CoreModel <- function(x, trainSet,
                           rfGraphType = c("attrEval", "outliers", "scaling", "prototypes", "attrEvalCluster"),
                           clustering = NULL, ...) {
  rfGraphType <- match.arg(rfGraphType)
  if (x$model %in% c("rf", "rfNear")) {
    plotForest(x, trainSet, rfGraphType, clustering)
  } else if (x$model %in% c("knn", "knnKernel", "bayes", "rfAuto")) {
    warning("The model '", x$model, "' has no picture.")
  } else {
    nodes <- ask("tree_nodes", .model = x)
    # rpart.plot shows neither a model in a leaf nor more than two branches.
    fits <- x$model %in% c("tree", "regTree") && !any(nzchar(nodes$leafModel)) &&
      max(nodes$depth) %in% seq_len(deepestInRpart)
    if (fits && requireNamespace("rpart.plot", quietly = TRUE)) {
      rpart.plot::rpart.plot(asRpart(x, nodes), roundint = FALSE, ...)
    } else {
      plotTree(nodes, x$class.lev, list(...)$main)
    }
  }
  invisible(x)
}

# One line for each node, indented by its depth, so that long conditions and leaf models have room.
plotTree <- function(nodes, classes, title) {
  outcome <- if (is.null(classes)) signif(nodes$value, 4) else classes[nodes$class]
  outcome <- paste0(ifelse(nzchar(nodes$leafModel), nodes$leafModel, outcome), " (n = ", signif(nodes$weight, 4), ")")
  labels <- paste0(c("all rows", paste(nodes$tested[nodes$parent], nodes$condition[-1])),
                   ifelse(nodes$leaf, paste(":", outcome), ""))
  lines <- seq_along(labels)
  before <- par(mar = c(1, 1, 3, 1))
  on.exit(par(before))
  plot.new()
  indent <- 2 * strwidth("M", "inches") * nodes$depth
  size <- min(1, par("pin") / c(max(indent + strwidth(labels, "inches")), length(lines) * par("csi")))
  plot.window(c(0, par("pin")[1] / size), c(par("pin")[2] / size / par("csi") + 0.5, 0.5), xaxs = "i", yaxs = "i")
  stem <- indent[nodes$parent] + strwidth("M", "inches") / 2
  segments(c(stem, stem), c(nodes$parent[-1] + 0.5, lines[-1]), c(stem, indent[-1] - 0.03), rep(lines[-1], 2),
           col = "grey60")
  text(indent, lines, labels, adj = 0, cex = size, xpd = NA)
  title(title)
}

plotForest <- function(model, rows, type, clustering) {
  if (type == "attrEval") {
    scores <- rfAttrEval(model)
    return(dotchart(rev(scores), pch = 19, xlab = "importance"))
  }
  if (type == "attrEvalCluster") {
    found <- rfAttrEvalClustering(model, rows, clustering)
    return(plotProfiles(found$imp, seq_along(found$levels), found$levels, "importance"))
  }
  columns <- lapply(unclass(tableFor(model, rows, target = TRUE)), unclass)
  if (type == "prototypes") {
    found <- classPrototypes(model, rows)
    scaled <- vapply(columns[-1], function(x) (x - min(x, na.rm = TRUE)) / diff(range(x, na.rm = TRUE)),
                     numeric(length(columns[[1]])))
    return(plotProfiles(scaled[found$prototypes, , drop = FALSE], found$clustering, found$levels,
                        "place in the column's range"))
  }
  classes <- columns[[1]]
  if (type == "outliers") {
    plot(rfOutliers(model, rows), col = classes + 1, pch = classes, xlab = "row", ylab = "outlier score")
  } else {
    places <- stats::cmdscale(rfProximity(model, FALSE), 2)
    classes <- classes[!is.na(classes)]
    plot(places, col = classes + 1, pch = classes, xlab = "first coordinate", ylab = "second coordinate")
  }
  legendAbove(levels(columns[[1]]))
}

plotProfiles <- function(profiles, groups, labels, what) {
  matplot(t(profiles), type = "b", lty = 1, col = groups + 1, pch = groups, xaxt = "n", xlab = "", ylab = what)
  axis(1, seq_len(ncol(profiles)), colnames(profiles))
  legendAbove(labels)
}

legendAbove <- function(labels) {
  legend("bottom", legend = labels, col = seq_along(labels) + 1, pch = seq_along(labels), inset = 1, xpd = NA,
         ncol = min(length(labels), 4), bty = "n")
}

reliabilityPlot <- function(probScore, trueProb, titleText = "", boxing = "equipotent", noBins = 10, classValue = 1,
                            printWeight = FALSE) {
  if (is.factor(probScore)) probScore <- as.double(as.integer(probScore) == as.integer(classValue))
  boxes <- ask("reliability_boxes", scores = column(probScore), truth = column(trueProb), n_boxes = noBins,
               boxing = match.arg(boxing, c("unique", "equidistant", "equipotent")),
               wanted = if (!missing(classValue)) classValue)
  plot(boxes$scores, boxes$shares, xlim = 0:1, ylim = 0:1, pch = 20, main = titleText,
       xlab = "predicted probability", ylab = "observed share")
  abline(0, 1, col = "grey60")
  if (printWeight) text(boxes$scores, boxes$shares, boxes$weights, pos = 3, cex = 0.7, xpd = NA)
  invisible()
}
