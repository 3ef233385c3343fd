set.seed(505)
# Choose k by cross-validation on six unbalanced glass types, then score a held-out fold.
library(CORElearn)
d <- read.csv("data.csv")
d$Type <- factor(d$Type)
fold <- cvGenStratified(d$Type, k = 4)
train <- d[fold != 1, ]; test <- d[fold == 1, ]
grid <- c(1, 3, 5, 9, 15)
runs <- lapply(grid, function(k)
  cvCoreModel(Type ~ ., train, model = "knn", kInNN = k, folds = 3, returnModel = FALSE))
accuracy <- sapply(runs, function(r) r$avgs[["accuracy"]])
best <- grid[which.max(accuracy)]
fit <- CoreModel(Type ~ ., train, model = "knn", kInNN = best)
pred <- predict(fit, test)
quality <- modelEval(fit, test$Type, pred$class, pred$prob)
