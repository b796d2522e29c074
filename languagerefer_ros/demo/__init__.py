"""A furnished room of our own, and the visit that `make demo` pays it."""
