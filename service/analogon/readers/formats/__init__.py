"""One module for each family of formats. `analogon.readers.catalogue` imports a module when a file needs it."""
