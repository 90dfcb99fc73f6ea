"""From text to terms, counts and passages."""
