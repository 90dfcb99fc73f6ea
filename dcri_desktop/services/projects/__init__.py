"""An open project: the one way to change it, its settings, backups and plain facts."""
