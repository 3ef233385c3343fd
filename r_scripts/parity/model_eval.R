evaluate_classes <- function(...) lapply(modelEval(NULL, ...), unclass)

# The two classes in turn, with every tenth prediction wrong.
evaluate_many_rows <- function(n) {
  truth <- factor(rep(c("a", "b"), length.out = n))
  wrong <- seq_len(n) %% 20 < 2
  evaluate_classes(truth, factor(ifelse(xor(truth == "a", wrong), "a", "b")))["kappa"]
}
