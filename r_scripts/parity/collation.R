# R sorts text by its locale, and the tests may run in the C locale, which goes by code point.
in_english <- function(expression) {
  before <- Sys.getlocale("LC_COLLATE")
  on.exit({
    icuSetCollate(locale = "none")
    Sys.setlocale("LC_COLLATE", before)
  })
  icuSetCollate(locale = "en_US")
  expression
}

english_factor <- function(values) in_english(as.integer(factor(values)))

forest_on_text <- function(data, costs, seed) {
  data[] <- in_english(lapply(data, function(column) if (is.character(column)) factor(column) else column))
  set.seed(seed)
  model <- CORElearn::CoreModel(y ~ ., data, model = "rf", rfNoTrees = 5, maxThreads = 1)
  on.exit(CORElearn::destroyModels(model))
  predicted <- predict(model, data, costMatrix = costs)
  list(classes = levels(data$y), class = predicted$class, probabilities = predicted$probabilities)
}
