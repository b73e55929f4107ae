"""The Linux back end: a warm fork server whose children confine themselves."""
