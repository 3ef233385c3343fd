# The scratch folder mirrors the file system from its root, and the script runs in the mirror of its own folder. So
# relative paths stay inside by themselves, and the functions that open or change files are led there by other paths.

mirror <- setting("MIRROR")
removed <- character()

lies_in <- function(path, folders) any(startsWith(paste0(path, "/"), paste0(folders, "/", recycle0 = TRUE)))

absolute <- function(path) {
  path <- chartr("\\", "/", path.expand(path))
  if (!grepl("^([A-Za-z]:)?/", path)) path <- file.path(getwd(), path)
  steps <- character()
  for (step in strsplit(path, "/", fixed = TRUE)[[1]]) {
    if (step == "..") steps <- steps[seq_len(max(1, length(steps) - 1))]
    else if (!length(steps) || !step %in% c("", ".")) steps <- c(steps, step)
  }
  paste0(paste(steps, collapse = "/"), if (length(steps) == 1) "/")
}

# The run's own folders, and devices. /dev/shm holds ordinary files, which may be the user's.
is_unconfined <- function(path) {
  own <- c(tempdir(), setting("RECORDS"), setting("LIBRARY"))
  lies_in(path, own) || (lies_in(path, c("/dev", "/proc")) && !lies_in(path, "/dev/shm"))
}

# Where the script is to "read", "write" or "remove" a path. A file is copied before it is first written.
placed <- function(path, use) {
  path <- sub("^file://", "", path)
  if (is.na(path) || path %in% c("", "stdin", "clipboard") || grepl("^[a-z]+://|^[|]", path)) return(path)
  full <- absolute(path)
  inside <- lies_in(full, mirror)
  if (!inside && is_unconfined(full)) return(path)
  original <- if (inside) sub("^/([A-Za-z])_/", "\\1:/", substring(full, nchar(mirror) + 1)) else full
  copy <- if (inside) full else paste0(mirror, sub("^([A-Za-z]):", "/\\1_", full))
  is_own <- unconfined$file.exists(copy) || lies_in(copy, removed)
  if (use == "remove") removed <<- c(removed, copy, Sys.glob(copy))
  if (!is_own && use == "read") return(if (unconfined$file.exists(original)) original else path)
  if (!is_own) bring(original, copy)
  if (inside && unconfined$dir.exists(dirname(path))) path else copy
}

bring <- function(original, copy) {
  folder <- if (unconfined$dir.exists(original)) copy else if (unconfined$dir.exists(dirname(original))) dirname(copy)
  if (!is.null(folder)) unconfined$dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  if (unconfined$file.exists(original) && !unconfined$dir.exists(original) && unconfined$file.create(copy)) {
    unconfined$file.append(copy, original)
  }
}

all_placed <- function(paths, use) {
  if (!is.character(paths)) return(paths)
  structure(vapply(paths, placed, "", use, USE.NAMES = FALSE), names = names(paths))
}

rebind <- function(home, name, value) {
  unlockBinding(name, home)
  assign(name, value, home)
  lockBinding(name, home)
}

# Makes a function run `code` first.
precede <- function(home, name, code) {
  changed <- home[[name]]
  body(changed) <- call("{", code, body(changed))
  rebind(home, name, changed)
}

# By package and function: what is done with the path in each argument.
opened <- list(description = quote(if (open %in% c("r", "rt", "rb")) "read" else "write"))
drawn <- list(filename = "write")
written <- list(file = "write")
file_arguments <- list(
  base = list(
    file = opened, gzfile = opened, bzfile = opened, xzfile = opened, setwd = list(dir = "write"),
    dir.create = list(path = "write"), unlink = list(x = "remove"), Sys.chmod = list(paths = "write"),
    file.copy = list(from = "read", to = "write"), file.rename = list(from = "remove", to = "write"),
    file.append = list(file1 = "write", file2 = "read"), dir.exists = list(paths = "read"),
    file.symlink = list(from = "write", to = "write"), file.link = list(from = "write", to = "write")
  ),
  grDevices = list(pdf = written, postscript = written, png = drawn, jpeg = drawn, bmp = drawn, tiff = drawn,
                   svg = drawn, cairo_pdf = drawn, cairo_ps = drawn),
  utils = list(download.file = list(destfile = "write"), unzip = list(zipfile = "read", exdir = "write"),
               untar = list(tarfile = "read", exdir = "write"), zip = list(zipfile = "write")),
  data.table = list(fwrite = written), vroom = list(vroom_write = written), ggplot2 = list(ggsave = drawn),
  writexl = list(write_xlsx = list(path = "write")), foreign = list(write.dta = written, write.dbf = written)
)
paths_in_dots <- c(file.exists = "read", file.create = "write", file.remove = "remove")
unconfined <- mget(c("file.exists", "dir.exists", "dir.create", "file.create", "file.append"), baseenv())

confine_package <- function(package, ...) {
  for (name in intersect(names(file_arguments[[package]]), names(asNamespace(package)))) {
    uses <- file_arguments[[package]][[name]]
    for (argument in lapply(intersect(names(uses), names(formals(asNamespace(package)[[name]]))), as.name)) {
      use <- uses[[as.character(argument)]]
      placing <- bquote(if (!missing(.(argument))) .(argument) <- .(all_placed)(.(argument), .(use)))
      precede(asNamespace(package), name, placing)
    }
    attached <- paste0("package:", package)
    if (attached %in% search()) rebind(as.environment(attached), name, asNamespace(package)[[name]])
  }
}

confine_writing <- function() {
  for (package in names(file_arguments)) {
    if (isNamespaceLoaded(package)) confine_package(package) else setHook(packageEvent(package, "onLoad"), confine_package)
  }
  for (name in names(paths_in_dots)) rebind(baseenv(), name, local({
    original <- baseenv()[[name]]
    use <- paths_in_dots[[name]]
    function(..., showWarnings = TRUE) original(all_placed(c(character(), ...), use))
  }))
}
