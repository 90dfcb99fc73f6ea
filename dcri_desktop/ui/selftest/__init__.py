"""The parts of the installation check that need Qt."""
