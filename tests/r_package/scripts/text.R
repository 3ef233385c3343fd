accented <- rawToChar(as.raw(c(0x63, 0xc3, 0xa9)))
odd <- c("stop('run')", "a `b` \\ c", accented, "x ~ y", "the class")
data <- stats::setNames(iris, odd)
levels(data[[5]]) <- c("'); stop('run", accented, "NA")

for (target in list(5, "the class", `the class` ~ .)) {
  same(attrEval(target, data, "Gini"), stats::setNames(attrEval(5, iris, "Gini"), odd[1:4]))
  forest <- CoreModel(target, data, rfNoTrees = 5)
  predicted <- predict(forest, data)
  same(levels(predicted$class), levels(data[[5]]))
  same(names(rfAttrEval(forest)), odd[1:4])
  same(rownames(modelEval(forest, data[[5]], predicted$class, predicted$probabilities)$predictionMatrix), levels(data[[5]]))
  same(names(applyDiscretization(data, discretize(target, data, "equalWidth"))), odd)
}
saveRF(forest, "it's a \"forest\"")
same(predict(loadRF("it's a \"forest\""), data), predicted)
