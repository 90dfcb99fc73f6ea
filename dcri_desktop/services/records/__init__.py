"""What leaves the project or is frozen in it: exports, releases and the audit trail."""
