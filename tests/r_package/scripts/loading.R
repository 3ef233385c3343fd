saved <- readRDS("models.rds")
same(parallel::mclapply(saved$models, predict, iris, mc.cores = 2), saved$predicted)
same(lapply(saved$models, predict, iris), saved$predicted)

saved <- readRDS("forest.rds")
same(rfOOB(saved$forest), saved$oob)
signals("OptionError", "withTrainingRows", rfAttrEval(saved$forest))
same(seeded(rfAttrEval(withTrainingRows(saved$forest, iris))), saved$scores)
same(length(rfOutliers(saved$forest, iris)), 150L)
