set.seed(101)
# Rank the 60 sonar bands, keep the best 12 and fit a forest on them.
library(CORElearn)
d <- read.csv("data.csv", stringsAsFactors = TRUE)
rows <- sample(nrow(d), floor(0.7 * nrow(d)))
train <- d[rows, ]; test <- d[-rows, ]
measures <- c("InfGain", "GainRatio", "Gini", "MDL", "Relief", "ReliefFequalK")
scores <- sapply(measures, function(m) attrEval(Class ~ ., train, m, maxThreads = 1), simplify = FALSE)
ranking <- sort(attrEval("Class", train, estimator = "ReliefFexpRank", ReliefIterations = 60,
                         maxThreads = 1), decreasing = TRUE)
top <- names(ranking)[1:12]
forest <- CoreModel(reformulate(top, "Class"), train, model = "rf", selectionEstimator = "MDL",
                    minNodeWeightRF = 5, rfNoTrees = 100, maxThreads = 1)
pred <- predict(forest, test)
quality <- modelEval(forest, test$Class, pred$class, pred$prob)
importance <- rfAttrEval(forest)
oob <- rfOOB(forest)
