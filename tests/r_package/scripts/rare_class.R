data <- seeded(classDataGen(400, p1 = 0.1))
aucOf <- function(model) {
  predicted <- predict(model, data)
  modelEval(model, data$class, predicted$class, predicted$probabilities)$AUC
}

auto <- rfAuto(class ~ ., data, seed = 1)
tuned <- tune(class ~ ., data, minNodeWeight = c(2, 20), smoothingValue = 0, rfNoTrees = 20, seed = 1)
for (model in list(auto, tuned$model, ctc(class ~ ., data), pctb(class ~ ., data, noSamples = 3))) {
  stopifnot(aucOf(model) > 0.75)
  same(predict(unserialize(serialize(model, NULL)), data), predict(model, data))
}
same(nrow(tuned$grid), 2L)
stopifnot(any(grepl("AUC", utils::capture.output(auto))), any(grepl("precision", utils::capture.output(tuned))))

groups <- rep(paste("site", 1:40), 10)
checked <- cvCoreModel(class ~ ., data, folds = 2, rfNoTrees = 10, groups = groups, weights = rep(1:2, 200))
stopifnot(checked$avgs[["AUC"]] > 0.6)
weighted <- CoreModel(class ~ ., data, rfNoTrees = 10, groups = groups, weights = rep(1:2, 200))
restored <- withTrainingRows(unserialize(serialize(weighted, NULL)), data, groups, weights = rep(1:2, 200))
same(seeded(rfAttrEval(restored)), seeded(rfAttrEval(weighted)))

# A seed settles the folds too, and leaves R's stream alone.
validated <- function(...) cvCoreModel(class ~ ., data, folds = 3, returnModel = FALSE, rfNoTrees = 5, ...)
set.seed(2)
before <- .Random.seed
withSeed <- validated(seed = 1)
same(.Random.seed, before)
same(withSeed, seeded(validated()))

# Shares and weights count by their names, in any order.
treeOf <- function(shares) utils::capture.output(display(ctc(class ~ ., data, classDistribution = shares, noSamples = 3)))
same(treeOf(c(`2` = 0.7, `1` = 0.3)), treeOf(c(0.3, 0.7)))
survey <- seeded(ordDataGen(100))
scoresOf <- function(weights) ordEval(class ~ Pweak + Pstrong + Bweak, survey, attrWeights = weights)$reinfPosAV
same(scoresOf(c(Bweak = 0.1)), scoresOf(c(1, 1, 0.1)))
same(names(cvCoreModel(mpg ~ ., mtcars, "regTree", folds = 2, returnModel = FALSE)$avgs), c("MSE", "RMSE", "MAE", "RMAE"))
