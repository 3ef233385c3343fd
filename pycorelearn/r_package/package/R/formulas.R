# From a formula and data to a list of columns, target first, and to the recipe that makes them from new data.

# Its attribute "terms" has an expression for each column, and "scope" says where they were evaluated.
framed <- function(formula, data) {
  if (missing(data)) data <- NULL
  if (is.matrix(data)) data <- as.data.frame(data)
  if (is.character(formula) && length(formula) == 1 && !formula %in% names(data) && grepl("~", formula, fixed = TRUE)) {
    refuse("The formula is text. Give it without quotes, or through as.formula().", kind = "FormulaError")
  }
  if (!inherits(formula, "formula")) return(framedByTarget(formula, data))
  if (length(formula) != 3) refuse("The formula has no target.", kind = "FormulaError")
  frame <- stats::model.frame(formula, data, na.action = stats::na.pass)
  terms <- attr(frame, "terms")
  uses <- attr(terms, "factors")
  kept <- union(1, if (length(uses)) which(rowSums(uses) > 0))
  structure(as.list(frame)[kept], terms = as.list(attr(terms, "predvars"))[-1][kept],
            scope = environment(formula), given = names(data))
}

framedByTarget <- function(target, data) {
  place <- if (length(target) == 1) match(target, if (is.numeric(target)) seq_along(data) else names(data))
  if (!is.list(data) || is.null(place) || is.na(place)) {
    refuse("The first argument must be a formula, or the name or position of a column of the data.",
           kind = "FormulaError")
  }
  columns <- as.list(data)[union(place, seq_along(data))]
  if (!all(nzchar(names(columns)))) refuse("Every column of the data needs a name.", kind = "DataError")
  names(columns) <- make.unique(names(columns))
  structure(columns, terms = lapply(names(columns), as.name), scope = globalenv(), given = names(columns))
}

withClasses <- function(frame) {
  target <- frame[[1]]
  if (!is.factor(target)) {
    if (is.numeric(target)) ask("refuse_amounts", target = column(target), name = names(frame)[1])
    frame[[1]] <- factor(target)
    warning(warningCondition(class = "CoreLearnWarning", call = usersCall(), paste0(
      "The target '", names(frame)[1], "' is not a factor, and is taken for classes: ",
      toString(levels(frame[[1]]), width = 80), ". For numbers, use a regression model or estimator."
    )))
  } else if (is.ordered(target)) {
    class(frame[[1]]) <- "factor"
  }
  frame
}

# It holds no rows: of the formula's surroundings, only the constants and functions that the terms name.
recipeOf <- function(frame, kept) {
  scope <- attr(frame, "scope")
  isColumn <- function(name) {
    if (name %in% attr(frame, "given")) return(TRUE)
    value <- get0(name, scope)
    is.data.frame(value) || is.matrix(value) || length(value) == length(frame[[1]])
  }
  parts <- stats::setNames(lapply(attr(frame, "terms")[kept], withoutDollars, frame), names(frame)[kept])
  terms <- lapply(parts, `[[`, "term")
  columns <- lapply(parts, function(part) union(part$picked, Filter(isColumn, all.vars(part$term))))
  others <- setdiff(unlist(lapply(terms, all.names)), unlist(columns))
  list(terms = terms, columns = columns, units = lapply(frame[kept], unitOf), scope = leanScope(others, scope))
}

# In new data, d$x and d[["x"]] mean their column x. A part such as mean(d$x) or settings$k keeps the value that it had.
withoutDollars <- function(term, frame) {
  if (!is.call(term) || !any(c("$", "[[") %in% all.names(term))) return(list(term = term))
  picks <- identical(term[[1]], quote(`$`)) || (identical(term[[1]], quote(`[[`)) && is.character(term[[3]]))
  if (!any(variablesIn(term) %in% attr(frame, "given"))) {
    value <- eval(term, attr(frame, "scope"))
    if (is.atomic(value) && is.null(dim(value)) && length(value) != length(frame[[1]])) return(list(term = value))
  }
  if (picks) return(list(term = as.name(term[[3]]), picked = as.character(term[[3]])))
  parts <- lapply(as.list(term), withoutDollars, frame)
  list(term = as.call(lapply(parts, `[[`, "term")), picked = unlist(lapply(parts, `[[`, "picked")))
}

# all.vars, but for the names after a dollar.
variablesIn <- function(term) {
  if (!is.call(term)) return(all.vars(term))
  unlist(lapply(as.list(term)[if (identical(term[[1]], quote(`$`))) 2 else -1], variablesIn))
}

leanScope <- function(names, scope, copied = list()) {
  top <- topenv(scope)
  lean <- new.env(parent = top)
  while (length(names) && !identical(scope, top) && !identical(scope, emptyenv())) {
    for (name in intersect(names, names(scope))) {
      value <- scope[[name]]
      if (is.function(value) && !is.primitive(value) && !identical(environment(value), topenv(environment(value)))) {
        if (any(vapply(copied, identical, NA, value))) next
        environment(value) <- leanScope(freeNames(value), environment(value), c(copied, value))
      }
      lean[[name]] <- if (is.function(value)) utils::removeSource(value) else value
    }
    names <- setdiff(names, names(scope))
    scope <- parent.env(scope)
  }
  if (length(lean)) lean else top
}

freeNames <- function(f) {
  used <- if (requireNamespace("codetools", quietly = TRUE)) codetools::findGlobals(f) else all.names(body(f))
  setdiff(used, names(formals(f)))
}

unitOf <- function(x) {
  if (inherits(x, "Date")) "dates" else if (inherits(x, "POSIXt")) "times" else if (inherits(x, "difftime")) units(x) else ""
}

# The model's columns for new rows. A column that the data lack is never looked up elsewhere.
tableFor <- function(model, data, target = FALSE) {
  engineOf(model)
  recipe <- attr(model, "recipe")
  if (is.matrix(data)) data <- as.data.frame(data)
  if (!is.list(data)) refuse("The data must be a data frame, not a ", class(data)[1], ".", kind = "DataError")
  wanted <- if (target) seq_along(recipe$terms) else seq_along(recipe$terms)[-1]
  if (!length(wanted)) return(sendTable(list(row = seq_along(data[[1]]))))
  needed <- unique(unlist(recipe$columns[wanted]))
  lacking <- setdiff(needed, names(data))
  if (length(lacking)) refuse("The data lack the columns ", toString(sQuote(lacking, FALSE), 200), ".",
                              kind = "DataError")
  twice <- intersect(needed, names(data)[duplicated(names(data))])
  if (length(twice)) refuse("The data have more than one column named '", twice[1], "'.", kind = "DataError")
  columns <- lapply(recipe$terms[wanted], eval, list2env(as.list(data)[needed], parent = recipe$scope))
  for (i in which(nzchar(recipe$units[wanted]))) {
    unit <- recipe$units[[wanted[i]]]
    if (inherits(columns[[i]], "difftime") && !unit %in% c("dates", "times")) units(columns[[i]]) <- unit
    if (!unitOf(columns[[i]]) %in% c(unit, "")) {
      refuse("'", names(columns)[i], "' held ", unit, " in training, but now holds ", unitOf(columns[[i]]), ".",
             kind = "DataError")
    }
  }
  if (length(unique(vapply(columns, NROW, 0))) > 1) refuse("The columns differ in length.", kind = "DataError")
  sendTable(columns)
}

formulaOf <- function(recipe) {
  terms <- unname(recipe$terms)
  predictors <- if (length(terms) > 1) Reduce(function(sum, term) call("+", sum, term), terms[-1]) else 1
  structure(call("~", terms[[1]], predictors), class = "formula", .Environment = recipe$scope)
}
