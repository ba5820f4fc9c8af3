"""The benchmark behind `make bench`. docs/speed.md has the method."""
