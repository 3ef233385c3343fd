set.seed(606)
# Calibrate forest scores for the minority class (opel, the first level) on a separate third.
library(CORElearn)
d <- read.csv("data.csv", stringsAsFactors = TRUE)
part <- cvGenStratified(d$Class, k = 3)
train <- d[part == 1, ]; tune <- d[part == 2, ]; test <- d[part == 3, ]
forest <- CoreModel(ncol(d), train, model = "rf", rfNoTrees = 50, maxThreads = 1)
tune_score <- predict(forest, tune, type = "probability")[, "opel"]
test_score <- predict(forest, test, type = "probability")[, "opel"]
brier <- function(p) mean((p - (test$Class == "opel"))^2)
methods <- sapply(c("isoReg", "binIsoReg", "binning", "mdlMerge"), simplify = FALSE, function(m) {
  map <- calibrate(tune$Class, tune_score, class1 = 1, method = m, assumeProbabilities = TRUE)
  calibrated <- applyCalibration(test_score, map)
  list(interval = I(map$interval), calProb = I(map$calProb), calibrated = calibrated, brier = brier(calibrated))
})
destroyModels(forest)
