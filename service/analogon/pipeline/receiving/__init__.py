"""The first stage of an import, in the caller's process: deciding what each incoming document is."""
