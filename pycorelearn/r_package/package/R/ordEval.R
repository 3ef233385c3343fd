# ordEval: what a step up or down from each value of an attribute does to an ordered target.

ordEval <- function(formula, data, file = NULL, rndFile = NULL, variant = c("allNear", "attrDist1", "classDist1"),
                    ...) {
  variant <- match.arg(variant)
  frame <- framed(formula, data)
  frame[] <- lapply(frame, function(x) if (is.factor(x)) x else factor(x))
  found <- ask("ord_eval", data = sendTable(frame), file = if (!is.null(file)) path.expand(file),
               rndFile = if (!is.null(rndFile)) path.expand(rndFile), variant = variant, options = named(list(...)))
  kept <- c(1, match(found$attrNames, enc2utf8(names(frame))))
  asOrdEval(found, list(variant = variant, file = file, rndFile = rndFile, formula = formulaOf(recipeOf(frame, kept))))
}

asOrdEval <- function(found, call = NULL) {
  for (name in c("rndReinfPosAV", "rndReinfNegAV", "rndAnchorAV")) {
    dimnames(found[[name]]) <- c(dimnames(found$noAV), list(colnames(found$rndAnchorAttr)))
  }
  structure(c(found, call), class = "ordEval")
}

plotOrdEval <- function(file, rndFile = NULL, ...) {
  found <- ask("read_ord_eval", file = path.expand(file), rndFile = if (!is.null(rndFile)) path.expand(rndFile))
  plot(asOrdEval(found), ...)
}

# The score of one kind, and its statistics under chance: for each value of an attribute, or for all attributes.
reinforcement <- function(x, kind, attribute = NULL) {
  random <- paste0("rnd", toupper(substr(kind, 1, 1)), substring(kind, 2))
  if (is.null(attribute)) return(cbind(score = x[[paste0(kind, "Attr")]][, 1], x[[paste0(random, "Attr")]]))
  values <- seq_along(x$valueNames[[attribute]])
  chance <- x[[paste0(random, "AV")]][attribute, values, , drop = FALSE]
  cbind(score = x[[paste0(kind, "AV")]][attribute, values], array(chance, dim(chance)[-1], dimnames(chance)[-1]))
}

printOrdEval <- function(x) {
  shown <- c("score", "p-value", "lowPercentile", "highPercentile")
  numbers <- lapply(seq_len(x$noAttr), function(i) {
    do.call(cbind, lapply(c("reinfPos", "reinfNeg", "anchor"), function(kind) {
      rbind(reinforcement(x, kind)[i, shown], reinforcement(x, kind, i)[, shown])
    }))
  })
  numbers <- do.call(rbind, numbers)
  cells <- rbind(
    c("Attribute", "Value", "Down", paste0("Down_", c("p", "l", "h")), "Up", paste0("Up_", c("p", "l", "h")),
      "Anchor", paste0("Anch_", c("p", "l", "h"))),
    cbind(unlist(Map(function(name, values) c(name, character(length(values))), x$attrNames, x$valueNames)),
          unlist(lapply(x$valueNames, function(values) c("all", values))),
          array(sprintf("%.4f", numbers), dim(numbers)))
  )
  # Without normalizers there are no p-values, and no ranges of chance.
  if (all(is.na(numbers[, "p-value"]))) cells <- cells[, !grepl("_", cells[1, ], fixed = TRUE)]
  writeLines(apply(apply(cells, 2, format, justify = "right"), 1, paste, collapse = " "))
}

plot.ordEval <- function(x, graphType = c("avBar", "attrBar", "avSlope"), ...) {
  graphType <- match.arg(graphType)
  look <- ordEvalLook(...)
  if (graphType == "attrBar") {
    plotBars(reinforcement(x, "reinfPos"), reinforcement(x, "reinfNeg"), x$attrNames, x$noAVattr, "all attributes",
             look)
    return(invisible(x))
  }
  for (i in placesOf(look$attrIdx, x$attrNames)) {
    # A step is counted at the value that it leaves.
    down <- reinforcement(x, "reinfPos", i)[-1, , drop = FALSE]
    up <- reinforcement(x, "reinfNeg", i)[-length(x$valueNames[[i]]), , drop = FALSE]
    values <- x$valueNames[[i]]
    rows <- x$noAV[i, seq_along(values)]
    if (graphType == "avSlope") {
      plotSlopes(down, up, values, x$attrNames[i], look)
    } else {
      steps <- paste(values[-length(values)], "-", values[-1])
      plotBars(down, up, steps, paste(rows[-length(rows)], "-", rows[-1]), x$attrNames[i], look)
    }
  }
  invisible(x)
}

placesOf <- function(attrIdx, attrNames) {
  if (isTRUE(attrIdx[1] == 0)) return(seq_along(attrNames))
  places <- match(attrIdx, if (is.character(attrIdx)) attrNames else seq_along(attrNames))
  if (anyNA(places)) {
    refuse("attrIdx must be 0, a place from 1 to ", length(attrNames), ", or one of ", toString(attrNames, 200), ".")
  }
  places
}

# Both directions of a step always share a line, which is what equalUpDown asks for.
ordEvalLook <- function(ciType = c("two.sided", "upper", "lower", "none"), ciDisplay = c("box", "color"),
                        ciDecorate = NULL, graphTitle = NULL, ylabLeft = NULL, ylabRight = "rows", xlabel = NULL,
                        attrIdx = 0, equalUpDown = FALSE, colors = c("green", "lightgreen", "blue", "lightblue")) {
  ciType <- match.arg(ciType)
  ciDisplay <- match.arg(ciDisplay)
  colors <- if (is.null(colors)) grDevices::gray(c(0.4, 0.7, 0.55, 0.85)) else rep_len(colors, 4)
  as.list(environment())
}

orElse <- function(given, default) if (is.null(given)) default else given

# Steps down go to the left and steps up to the right. Above each bar is the range that chance gives.
plotBars <- function(down, up, labels, rows, title, look) {
  before <- par(mai = c(1, 0.6 + max(strwidth(labels, "inches")), 0.8, 0.6 + max(strwidth(rows, "inches"))))
  on.exit(par(before))
  at <- seq_along(labels)
  plot(NULL, xlim = c(-1, 1), ylim = c(0.5, length(at) + 0.5), axes = FALSE, main = orElse(look$graphTitle, title),
       xlab = orElse(look$xlabel, "reinforcement: downward | upward"), ylab = "")
  axis(1, seq(-1, 1, 0.5), abs(seq(-1, 1, 0.5)))
  axis(2, at, labels, las = 1, tick = FALSE)
  axis(4, at, rows, las = 1, tick = FALSE)
  mtext(orElse(look$ylabLeft, ""), 2, par("mar")[2] - 1.2, cex = par("cex"))
  mtext(orElse(look$ylabRight, ""), 4, par("mar")[4] - 1.2, cex = par("cex"))
  plotSide(down, -1, look$colors[3:4], look)
  plotSide(up, 1, look$colors[1:2], look)
  abline(v = 0)
}

plotSide <- function(found, sign, colours, look) {
  at <- seq_len(nrow(found))
  rect(0, at - 0.3, sign * found[, "score"], at + 0.05, col = colours[1])
  if (look$ciType == "none" || !any(found[, "highPercentile"] > 0, na.rm = TRUE)) return()
  low <- sign * if (look$ciType == "upper") 0 * at else found[, "lowPercentile"]
  high <- sign * if (look$ciType == "lower") 0 * at + 1 else found[, "highPercentile"]
  if (look$ciDisplay == "box") {
    segments(low, at + 0.2, high, at + 0.2)
    rect(sign * found[, "Q1"], at + 0.12, sign * found[, "Q3"], at + 0.28, col = colours[2])
  } else {
    rect(low, at + 0.1, high, at + 0.3, col = colours[2], border = NA)
  }
  beyond <- which(found[, "score"] > found[, "highPercentile"])
  if (!is.null(look$ciDecorate)) points(sign * found[beyond, "score"], at[beyond] - 0.125, cex = 3, lwd = 2,
                                        col = look$ciDecorate)
}

# Each step is an arrow, as steep as its reinforcement.
plotSlopes <- function(down, up, values, title, look) {
  heights <- function(found) cumsum(c(0, replace(found[, "score"], is.na(found[, "score"]), 0)))
  rising <- heights(up)
  falling <- heights(down) - max(heights(down))
  at <- seq_along(values)
  plot(NULL, xlim = range(at), ylim = range(rising, falling), xaxt = "n", main = orElse(look$graphTitle, title),
       xlab = orElse(look$xlabel, "value"), ylab = "reinforcement, summed: downward | upward")
  axis(1, at, values)
  from <- at[-length(at)]
  arrows(from, rising[from], from + 1, rising[from + 1], length = 0.1, lwd = 2, col = look$colors[1])
  arrows(from + 1, falling[from + 1], from, falling[from], length = 0.1, lwd = 2, col = look$colors[3])
}
