"""One module for each format. `analogon.readers.catalogue` imports a module when a file needs it."""
