set.seed(303)
# A missed diabetic costs five false alarms. Cost rows: true class; columns: predicted class.
library(CORElearn)
d <- read.csv("data.csv", stringsAsFactors = TRUE)
rows <- sample(nrow(d), 540)
train <- d[rows, ]; test <- d[-rows, ]
costs <- rbind(c(0, 1), c(5, 0))
ranking <- sort(attrEval(diabetes ~ ., train, "ReliefFexpC", costMatrix = costs, maxThreads = 1), decreasing = TRUE)
plain <- CoreModel(diabetes ~ ., train, model = "tree", minNodeWeightTree = 20, maxThreads = 1)
costly <- CoreModel(diabetes ~ ., train, model = "tree", selectionEstimator = "DKMcost",
                    costMatrix = costs, minNodeWeightTree = 20, maxThreads = 1)
assess <- function(fit, ...) {
  pred <- predict(fit, test, ...)
  e <- modelEval(fit, test$diabetes, pred$class, pred$prob, costMatrix = costs)
  c(list(class = pred$class, probabilities = pred$prob, confusion = unclass(e$predictionMatrix)),
    e[c("accuracy", "averageCost", "sensitivity", "specificity", "Gmean", "AUC")])
}
results <- list(plain = assess(plain), costs_in_fit = assess(costly), costs_in_both = assess(costly, costMatrix = costs))
display(costly)
