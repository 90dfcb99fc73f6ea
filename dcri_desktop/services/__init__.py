"""One module for each thing a user does. The only door for the window and command line."""
