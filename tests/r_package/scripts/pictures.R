# Each picture is a page on the device that is open.
pagesOf <- function(code) {
  dir.create(folder <- tempfile())
  preparePlot(file.path(folder, "page.%d.pdf"), onefile = FALSE)
  device <- grDevices::dev.cur()
  code
  same(grDevices::dev.cur(), device)
  grDevices::dev.off()
  sum(vapply(dir(folder, full.names = TRUE), function(path) length(grepRaw("/Count 1", readBin(path, "raw", 1e7))), 0))
}

set.seed(1)
data <- classDataGen(100)
forest <- CoreModel(class ~ ., data, rfNoTrees = 10)
for (type in eval(formals(plot.CoreModel)$rfGraphType)) same(pagesOf(plot(forest, data, type)), 1)
for (model in c("tree", "ctc", "pctb")) same(pagesOf(plot(CoreModel(class ~ ., data, model), data)), 1)
same(pagesOf(plot(CoreModel(class ~ ., data, "tree", minNodeWeightTree = 100), data)), 1)
same(pagesOf(plot(CoreModel(mpg ~ ., mtcars, "regTree"), mtcars)), 1)
same(pagesOf(reliabilityPlot(predict(forest, data)$probabilities[, 1], data$class, printWeight = TRUE)), 1)

answers <- ordEval(class ~ Pweak + Bstrong, ordDataGen(100), "scores.txt", "chance.txt", ordEvalNoRandomNormalizers = 10)
same(pagesOf(plot(answers, ciDecorate = "red")), 2)
same(pagesOf(plot(answers, "avSlope", attrIdx = 2)), 1)
same(pagesOf(plotOrdEval("scores.txt", "chance.txt", graphType = "attrBar", ciDisplay = "color")), 1)
same(pagesOf(plot(answers, attrIdx = "Bstrong")), 1)
signals("CoreLearnError", "a place from 1 to 2", plot(answers, attrIdx = 3))
same(length(utils::capture.output(printOrdEval(answers))), 13L)

headingsOf <- function(result) scan(text = utils::capture.output(printOrdEval(result))[1], what = "", quiet = TRUE)
same(length(headingsOf(answers)), 14L)
same(headingsOf(ordEval(class ~ Pweak + Bstrong, ordDataGen(100))), c("Attribute", "Value", "Down", "Up", "Anchor"))

data$class[3] <- NA
gappy <- signals("CoreLearnWarning", "target", CoreModel(class ~ ., data, rfNoTrees = 10, seed = 1))
same(which(is.na(rfOutliers(gappy, data))), 3L)
same(rfOutliers(gappy, data)[-3], rfOutliers(CoreModel(class ~ ., data[-3, ], rfNoTrees = 10, seed = 1), data[-3, ]))
for (type in c("outliers", "scaling")) same(pagesOf(plot(gappy, data, type)), 1)
