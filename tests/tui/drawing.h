/* Drawing with no terminal, and reading the result back. */
#pragma once

#include "tests/support/check.h"
#include "tui/canvas/canvas.h"

/* The test's one grid, blank at this size, in a UTF-8 locale. */
struct canvas drawing_start(int width, int height);
/* Its rows, without trailing spaces, joined by line ends. Valid until the next call. */
const char *drawing_text(void);
enum style drawing_style(int x, int y);

/* A number below `limit`, from the same sequence in every run. */
size_t drawing_random(size_t limit);
/* Appends `count` random pieces of text that is awkward to lay out. */
void drawing_awkward(struct buf *out, size_t count);
