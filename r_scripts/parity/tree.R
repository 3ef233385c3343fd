# CORElearn's trees, neighbours and naive Bayes, called as a user would. In `data` the target is y.

fit_as_given <- function(data, model, options) {
  set.seed(1)
  on_one_thread(CoreModel, list(y ~ ., data, model = model), options)
}

displayed <- function(data, model, options) {
  fit <- fit_as_given(data, model, options)
  capture.output(texts <- c(display(fit), display(fit, "dot")))
  texts
}

probabilities_as_given <- function(data, newdata, model, options, prediction) {
  on_one_thread(predict, list(fit_as_given(data, model, options), newdata, type = "probability"), prediction)
}

plain_prediction_after <- function(data, model, prediction) {
  fit <- fit_as_given(data, model, list())
  on_one_thread(predict, list(fit, data), prediction)
  predict(fit, data, type = "probability")
}
