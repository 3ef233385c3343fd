# Writes the public data sets that the demo and the parity tests use. Run it from the repository's root.
# It needs the R packages survival and mlbench.

from_package <- function(name, package) {
  get(data(list = name, package = package, envir = environment()))
}

nwtco <- survival::nwtco
histology <- c("favourable", "unfavourable")
write.csv(data.frame(local_histology = histology[nwtco$instit], central_histology = histology[nwtco$histol],
                     stage = nwtco$stage, study = nwtco$study, age_months = nwtco$age,
                     outcome = ifelse(nwtco$rel == 1, "relapse", "remission")),
          "pycorelearn/datasets/wilms_tumour.csv", row.names = FALSE, quote = FALSE)

# .rds keeps the order of levels, unused levels and ordered factors, all of which shape a model.
save_table <- function(table, name, target) {
  table <- table[c(setdiff(names(table), target), target)]
  rownames(table) <- NULL
  saveRDS(table, file.path("parity_tests/data", paste0(name, ".rds")), version = 2)
}

save_table(iris, "iris", "Species")
save_table(airquality, "airquality", "Ozone")
save_table(from_package("BostonHousing", "mlbench"), "boston", "medv")
save_table(from_package("BreastCancer", "mlbench")[-1], "breast_cancer", "Class")
save_table(from_package("Glass", "mlbench"), "glass", "Type")
save_table(from_package("HouseVotes84", "mlbench"), "votes", "Class")
save_table(from_package("Ionosphere", "mlbench"), "ionosphere", "Class")
save_table(from_package("Servo", "mlbench"), "servo", "Class")
save_table(from_package("Sonar", "mlbench"), "sonar", "Class")
save_table(from_package("Soybean", "mlbench"), "soybean", "Class")
save_table(from_package("Vehicle", "mlbench"), "vehicle", "Class")
save_table(from_package("Vowel", "mlbench"), "vowel", "Class")
save_table(from_package("Zoo", "mlbench"), "zoo", "type")
save_table(from_package("PimaIndiansDiabetes2", "mlbench"), "pima", "diabetes")
