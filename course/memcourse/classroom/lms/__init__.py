"""The files that a learning management system gives and takes: `roster`, `downloads` and `exports`."""
