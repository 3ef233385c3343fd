# Draws after set.seed, and then one more to show where the stream has got to.
seeded_draws <- function(seed, name, arguments) {
  set.seed(seed)
  list(values = do.call(name, arguments), next_draw = runif(1))
}
