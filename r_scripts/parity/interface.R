# What CORElearn offers: its functions with their arguments, and its options with their defaults.

exported_functions <- function() {
  names <- sort(getNamespaceExports("CORElearn"), method = "radix")
  sapply(names, function(name) as.character(names(formals(getExportedValue("CORElearn", name)))), simplify = FALSE)
}

option_defaults <- function() {
  options <- CORElearn:::optionData()
  table_of <- list(logical = options$Logical, integer = options$Integer, numeric = options$Numeric,
                   character = options$Character)
  setNames(Map(function(type, i) table_of[[type]]$default[i], options$All$type, options$All$index), options$All$name)
}
