"""What users do, by area of work. The only door for the window and the command line."""
