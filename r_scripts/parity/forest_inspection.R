# What CORElearn says about a forest's attributes and rows. In `data` the target is the first column, y.

inspected_forest <- function(data, options, model = "rf") {
  set.seed(3)
  on_one_thread(CoreModel, list(y ~ ., data, model = model), options)
}

forest_importances <- function(data, options) {
  fit <- inspected_forest(data, options)
  on.exit(destroyModels(fit))
  set.seed(5)
  first <- rfAttrEval(fit)
  second <- rfAttrEval(fit)
  next_draw <- runif(1)
  list(names = names(first), first = first, second = second, next_draw = next_draw, after_a_draw = rfAttrEval(fit))
}

importances_by_cluster <- function(data, options, clustering) {
  fit <- inspected_forest(data, options)
  on.exit(destroyModels(fit))
  set.seed(5)
  imp <- suppressWarnings(rfAttrEvalClustering(fit, data, clustering))$imp
  list(imp = imp, columns = colnames(imp))
}

forest_proximities <- function(data, options, outProximity) rfProximity(inspected_forest(data, options), outProximity)

forest_outliers <- function(data, options) suppressWarnings(rfOutliers(inspected_forest(data, options), data))

forest_cluster_sizes <- function(data, options, k) tabulate(rfClustering(inspected_forest(data, options), k)$clustering)

# What rfClustering is documented to do.
pam_of_forest <- function(data, options, k) {
  fit <- inspected_forest(data, options)
  on.exit(destroyModels(fit))
  found <- cluster::pam(sqrt(1 - rfProximity(fit)), k, diss = TRUE)
  widths <- found$silinfo$widths
  list(medoids = found$id.med - 1, clustering = found$clustering, objective = found$objective,
       isolation = found$isolation, clusinfo = found$clusinfo, widths = widths[order(as.integer(rownames(widths))), ],
       means = c(found$silinfo$clus.avg.widths, found$silinfo$avg.width))
}

forest_prototypes <- function(data, options, k) classPrototypes(inspected_forest(data, options), data, k)

# What randomForest::outlier does with the proximities, but for its fixed factor.
outliers_by_definition <- function(data, options) {
  raw <- 1 / rowSums(rfProximity(inspected_forest(data, options))^2 * outer(data$y, data$y, "=="))
  ave(raw, data$y, FUN = function(scores) (scores - median(scores)) / mad(scores))
}

forest_scaling <- function(data, options) cmdscale(sqrt(1 - rfProximity(inspected_forest(data, options))), 2)

forest_as_list <- function(data, options) {
  flat <- unlist(getCoreModel(inspected_forest(data, options)))
  list(names = sub("[0-9]+$", "", names(flat)), values = unname(flat))
}

near_probabilities <- function(data, newdata, options) {
  predict(inspected_forest(data, options, "rfNear"), newdata, type = "probability")
}

# rfNear ignores the training row that has the new row's position. That is harmless wherever this training row never
# meets the new one, so each new row is predicted at every position, and the commonest answer stands.
near_probabilities_unharmed <- function(data, newdata, options, prediction) {
  fit <- inspected_forest(data, options, "rfNear")
  on.exit(destroyModels(fit))
  commonest <- function(row) {
    copies <- newdata[rep(row, nrow(data)), , drop = FALSE]
    answers <- on_one_thread(predict, list(fit, copies, type = "probability"), prediction)
    as_text <- apply(answers, 1, function(answer) paste(sprintf("%.17g", answer), collapse = " "))
    answers[match(names(which.max(table(as_text))), as_text), ]
  }
  t(sapply(seq_len(nrow(newdata)), commonest))
}
