"""The pictures in docs/images, taken of the real program. `make pictures` runs this."""
