# A single tree as an object of rpart's class.

getRpartModel <- function(model, dataset) {
  if (!model$model %in% c("tree", "regTree")) refuse("getRpartModel needs the model 'tree' or 'regTree'.")
  asRpart(model, ask("tree_nodes", .model = model))
}

deepestInRpart <- 30  # its node numbers double at each level, and are integers

asRpart <- function(model, nodes) {
  if (max(nodes$depth) > deepestInRpart) refuse("rpart cannot hold a tree of more than ", deepestInRpart, " levels.")
  tree <- list(method = if (model$noClasses) "class" else "anova", frame = rpartFrame(nodes))
  inner <- which(!nodes$leaf)
  sides <- as.list(nodes$sides)[inner]
  byLevel <- lengths(sides) > 0
  tree$splits <- cbind(count = nodes$weight[inner + 1], ncat = ifelse(byLevel, lengths(sides), -1), improve = 0 * inner,
                       index = ifelse(byLevel, cumsum(byLevel), nodes$cut[inner]), adj = 0 * inner)
  rownames(tree$splits) <- nodes$tested[inner]
  if (any(byLevel)) {
    # 1 goes left, 3 goes right, and 2 is no level.
    padded <- lapply(sides[byLevel], function(side) c(1 + 2 * side, rep(2, max(lengths(sides)) - length(side))))
    tree$csplit <- do.call(rbind, padded)
  }
  tree$functions <- list(text = rpartText)
  predictors <- names(attr(model, "recipe")$terms)[-1]
  xlevels <- stats::setNames(model$discValNames[match(predictors, model$discAttrNames)], predictors)
  structure(tree, class = "rpart", xlevels = xlevels, ylevels = model$class.lev)
}

rpartFrame <- function(nodes) {
  numbers <- 1L
  for (i in seq_along(nodes$parent)[-1]) numbers[i] <- 2L * numbers[nodes$parent[i]] + nodes$branch[i]
  counts <- nodes$counts
  frame <- data.frame(
    var = nodes$tested, n = nodes$weight, wt = nodes$weight,
    dev = if (is.null(counts)) 0 else rowSums(counts) - counts[cbind(seq_along(numbers), nodes$class)],
    yval = as.double(if (is.null(counts)) nodes$value else nodes$class),
    complexity = 0.5, ncompete = 0, nsurrogate = 0, row.names = numbers
  )
  frame$yval2 <- unname(cbind(frame$yval, counts, if (!is.null(counts)) counts / nodes$weight))
  frame
}

rpartText <- function(yval, dev, wt, ylevel, digits, n, use.n) {
  yval <- as.matrix(yval)
  label <- if (is.null(ylevel)) format(yval[, 1], digits = digits) else ylevel[yval[, 1]]
  if (!use.n) return(label)
  counts <- signif(yval[, 1 + seq_along(ylevel), drop = FALSE], digits)
  paste0(label, "\n", if (is.null(ylevel)) paste0("n=", n) else apply(counts, 1, paste, collapse = "/"))
}
