fitIn <- function(model, ...) {
  rows <- iris
  rows$Sepal.Width[7] <- 3.14159265
  half <- function(x) x / 2
  CoreModel(Species ~ Sepal.Width + half(Petal.Length), rows, model, ...)
}
models <- sapply(c("rf", "tree", "knn", "bayes", "ctc", "pctb"), fitIn, simplify = FALSE)
saveRDS(list(models = models, predicted = lapply(models, predict, iris)), "models.rds")

# Neither the formula's surroundings nor the engine's bytes hold a row.
holdsRow <- function(bytes) length(grepRaw(writeBin(3.14159265, raw()), bytes, fixed = TRUE)) > 0
unpacked <- function(model) {
  writeBin(attr(model, "engine")$stored, "model.zip")
  unlist(lapply(utils::unzip("model.zip", exdir = tempfile()), function(path) readBin(path, "raw", 1e7)))
}
stopifnot(!holdsRow(serialize(models$rf, NULL, xdr = FALSE)), !holdsRow(unpacked(models$rf)), holdsRow(unpacked(models$knn)))

forest <- seeded(CoreModel(Species ~ ., iris, rfNoTrees = 20, maxThreads = 2))
saveRDS(list(forest = forest, oob = rfOOB(forest), scores = seeded(rfAttrEval(forest))), "forest.rds")

forked <- parallel::mclapply(1:2, mc.cores = 2, function(i) {
  list(predict(forest, iris), seeded(CoreModel(Species ~ ., iris, rfNoTrees = 20, maxThreads = 2)))
})
same(forked[[1]][[1]], predict(forest, iris))
same(predict(forked[[2]][[2]], iris), predict(forest, iris))

if (requireNamespace("cluster", quietly = TRUE)) {
  expected <- cluster::pam(rfProximity(forest, FALSE), 3, diss = TRUE)
  stopifnot(all.equal(rfClustering(forest, 3)[1:8], expected[1:8]))
}

saveRF(models$rf, "forest.txt")
same(predict(loadRF("forest.txt"), iris), predict(models$rf, iris))
paramCoreIO(fitIn("knn", kInNN = 1), "options.par", "write")
paramCoreIO(models$knn, "options.par", "read")
same(predict(unserialize(serialize(models$knn, NULL)), iris), predict(fitIn("knn", kInNN = 1), iris))
