scores <- attrEval(Species ~ ., iris, "Gini")
same(attrEval("Species", iris, "Gini"), scores)
same(attrEval(5, iris, "Gini"), scores)
same(attrEval(iris$Species ~ ., iris, "Gini"), scores)
same(with(iris, attrEval(Species ~ Sepal.Length + Sepal.Width, estimator = "Gini")), scores[1:2])
same(attrEval(Species ~ . - Sepal.Width, iris, "Gini"), scores[-2])
same(attrEval(5, cbind(iris, flat = 1), "Gini")[["flat"]], -.Machine$double.xmax)

# Terms are computed for new rows as they were in training.
fitIn <- function(rows, shift) {
  moved <- function(x) x + shift
  CoreModel(rows$Species ~ moved(Petal.Length) + scale(rows$Petal.Width), rows, "tree")
}
tree <- fitIn(iris, 10)
direct <- CoreModel(Species ~ Petal.Length + Petal.Width, iris, "tree")
same(predict(tree, iris[c(1, 60, 120), 3:4]), predict(direct, iris[c(1, 60, 120), ]))
settings <- list(k = 2)
centred <- CoreModel(Species ~ I(Petal.Length - mean(iris$Petal.Length)) + I(settings$k * Petal.Width), iris, "tree")
rm(settings)
same(predict(centred, iris[c(1, 120), 3:4]), predict(direct, iris[c(1, 120), ]))
Petal.Width <- iris$Petal.Width
signals("DataError", "lack the columns 'Petal.Width'", predict(direct, iris[1:3]))
same(dim(predict(direct, iris[0, ])$probabilities), c(0L, 3L))

# Every kind of NA is a missing value, and the text "NA" is not.
y <- factor(rep(c("a", "b"), each = 20))
gap <- function(x) replace(x, c(1, 40), NA)
numbers <- gap(rep(0:1, each = 20))
kinds <- data.frame(y, numbers, double = as.double(numbers), nan = replace(as.double(numbers), c(1, 40), NaN),
                    logical = as.logical(numbers), text = c("NA", "x")[numbers + 1], factor = factor(numbers),
                    ordered = ordered(numbers), date = as.Date("2020-01-01") + numbers)
same(unname(attrEval(y ~ ., kinds, "InfGain")), rep(1, 8))
dated <- CoreModel(y ~ date, kinds, "tree")
signals("DataError", "held dates", predict(dated, data.frame(date = as.POSIXct(kinds$date))))

flat <- signals("CoreLearnWarning", "a single value", CoreModel(y ~ x, data.frame(y, x = 1)))
same(dim(predict(flat, data.frame(x = 1:3))$probabilities), c(3L, 2L))

# Levels match by label, and an empty column may have any type.
tree <- CoreModel(y ~ factor + ordered, kinds, "tree")
same(predict(tree, data.frame(factor = c("1", "0"), ordered = c("1", "0")))$class, factor(c("b", "a")))
same(predict(tree, data.frame(factor = NA, ordered = NA))$probabilities[1, ], c(a = 0.5, b = 0.5))

same(signals("CoreLearnWarning", "not a factor", CoreModel(am ~ wt, mtcars, "tree"))$class.lev, c("0", "1"))
signals("DataError", "an amount", CoreModel(y ~ x, data.frame(y = 1:50, x = 50:1)))
same(signals("CoreLearnWarning", "as ids do", attrEval(5, cbind(iris, id = paste0("r", 1:150)), "Gini")), scores)
same(signals("CoreLearnWarning", "Did you mean 'maxThreads'", attrEval(5, iris, "Gini", maxThread = 1)), scores)
signals("OptionError", "rfNoTrees must be", CoreModel(5, iris, rfNoTrees = -1))
signals("OptionError", "rfNoTrees must be", CoreModel(5, iris, rfNoTrees = as.POSIXlt("2020-01-01")))
signals("DataError", "written alike", CoreModel(y ~ x, data.frame(y, x = addNA(c("<NA>", NA)))))
signals("FormulaError", "name or position", CoreModel(6, iris))
signals("DataError", "first in the row 2", attrEval(5, replace(iris, 1, replace(iris[[1]], 2, Inf)), "Gini"))
signals("DataError", "one number, label or date", attrEval(Species ~ poly(Sepal.Width, 2), iris, "Gini"))
signals("OptionError", "not fitted by pycorelearn", predict(structure(list(), class = "CoreModel"), iris))
same(conditionCall(tryCatch(attrEval(5, iris, "Giny"), error = identity)), quote(attrEval()))

# Priors may come as a table, and plain 0/1 has 1 for the positive class.
same(modelEval(NULL, y, y, priorClProb = table(y) / 40), modelEval(NULL, y, y))
same(modelEval(NULL, c(0, 0, 1, 1), c(0, 1, 1, 1))$recall, 1)
same(rownames(modelEval(NULL, c(TRUE, FALSE), c(TRUE, FALSE))$predictionMatrix), c("FALSE", "TRUE"))

# A model's classes are a factor's, whatever its target was.
for (target in list(mtcars$am, mtcars$am == 1)) {
  model <- suppressWarnings(CoreModel(target ~ wt, mtcars, "knn"))
  predicted <- predict(model, mtcars)
  same(modelEval(model, target, predicted$class, predicted$probabilities),
       modelEval(model, factor(target), predicted$class, predicted$probabilities))
}
