"""Pages and pictures for files. They are light on white, and any thread can make them."""
