forest <- function(...) predict(CoreModel(Species ~ ., iris, rfNoTrees = 5, ...), iris)

# The first call starts Python, which must not move the stream.
same(seeded(forest()), seeded(forest()))
same(seeded(forest()), forest(seed = 1))
same(seeded({ attrEval(5, iris, "Gini"); runif(1) }), seeded(runif(1)))
same(seeded({ try(forest(rfSampleProp = 7), silent = TRUE); runif(1) }), seeded(runif(1)))
rm(.Random.seed)
stopifnot(!identical(forest(), forest()))

model <- CoreModel(Species ~ ., iris, rfNoTrees = 5)
same(seeded(rfAttrEval(model)), seeded(rfAttrEval(model)))

suppressWarnings(RNGversion("3.5.0"))
kinds <- RNGkind()
invisible(forest())
same(RNGkind(), kinds)
same(as.vector(seeded(cvGen(6, 6))), seeded(sample(6)))
RNGkind("L'Ecuyer-CMRG", sample.kind = "Rejection")

said <- character()
withCallingHandlers({
  same(seeded({ attrEval(5, iris, "Gini"); runif(1) }), seeded(runif(1)))
  same(said, character())
  same(seeded(forest()), seeded(forest()))
  stopifnot(!identical(forest(), forest()))
}, message = function(condition) {
  said <<- c(said, conditionMessage(condition))
  invokeRestart("muffleMessage")
})
same(grepl("will not equal CORElearn's", said), TRUE)
