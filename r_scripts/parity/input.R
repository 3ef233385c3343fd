# What CORElearn makes of a column of ids and a target of prices.
misread_columns <- function(data) suppressWarnings({
  priced <- CORElearn::CoreModel(price ~ code, data, model = "bayes")
  on.exit(CORElearn::destroyModels(priced))
  list(
    id_score = CORElearn::attrEval(y ~ id + code, data, "InfGain")[["id"]],
    n_classes = priced$noClasses
  )
})
