# R's random state goes to Python before a call, and comes back if the call drew from it.

currentSeed <- function() get0(".Random.seed", globalenv(), inherits = FALSE)

putSeed <- function(seed) {
  workspace <- globalenv()
  workspace[[".Random.seed"]] <- seed
}

keepingSeed <- function(code) {
  seed <- currentSeed()
  if (!is.null(seed)) on.exit(putSeed(seed))
  code
}

# NULL if nothing has set or used the state since the last call. CORElearn's rfAttrEval then goes on from where it
# stopped, but starts again after set.seed, even with the same seed. So this asks for the same object, not equal values.
stateToSend <- function() {
  if (is.null(currentSeed())) set.seed(NULL)
  seen <- session$seen
  session$seen <- NULL  # until the call has ended
  if (!is.null(seen) && utils::gethash(seen, currentSeed(), FALSE)) return(NULL)
  structure(currentSeed(), class = "column")
}

takeState <- function(state, draws) {
  if (RNGkind()[1] == "Mersenne-Twister") {
    if (!is.null(state)) putSeed(c(currentSeed()[1], state[-1]))
  } else if (draws || !is.null(state)) {
    stats::runif(1)  # so that the next call gets other numbers
    noteOtherGenerator(RNGkind()[1])
    return()
  }
  if (exists("hashtab", asNamespace("utils"))) {  # from R 4.2
    session$seen <- utils::hashtab("address")
    utils::sethash(session$seen, currentSeed(), TRUE)
  }
}

noteOtherGenerator <- function(kind) {
  if (is.null(session$noted)) {
    message("pycorelearn cannot draw from R's generator ", kind, ". A seed still repeats a result, ",
            "but the result will not equal CORElearn's.")
  }
  session$noted <- TRUE
}

cvGen <- function(n, k) array(rep_len(seq_len(k), n)[sample.int(n)])

cvGenStratified <- function(classVal, k) {
  if (anyNA(classVal)) refuse("classVal has missing values.", kind = "DataError")
  classes <- factor(classVal)
  folds <- numeric(length(classes))
  folds[order(classes)] <- rep_len(seq_len(k), length(classes))
  # A class of one row gets a random fold, as in CORElearn, because sample() takes a lone number for a range.
  for (rows in split(seq_along(classes), classes)) folds[rows] <- sample(folds[rows], length(rows))
  array(folds)
}

classDataGen <- function(noInst, t1 = 0.7, t2 = 0.9, t3 = 0.34, t4 = 0.32, p1 = 0.5, classNoise = 0) {
  list2DF(ask("classDataGen", noInst = noInst, t1 = t1, t2 = t2, t3 = t3, t4 = t4, p1 = p1, classNoise = classNoise))
}

regDataGen <- function(noInst, t1 = 0.8, t2 = 0.5, noise = 0.1) {
  list2DF(ask("regDataGen", noInst = noInst, t1 = t1, t2 = t2, noise = noise))
}

ordDataGen <- function(noInst, classNoise = 0) {
  if (RNGkind()[2] != "Inversion") noteOtherGenerator(RNGkind()[2])
  list2DF(lapply(ask("ordDataGen", noInst = noInst, classNoise = classNoise), as.double))
}
