/* For hud.c: what a terminal sends for keys, and what it shows for bytes. */
#pragma once

#include "tests/support/hud.h"

/* Appends the bytes of one key, named as for `press`. False when there is no such key. */
bool emulator_encode(struct buf *out, const char *key);

struct emulator;

struct emulator *emulator_new(int columns, int rows) ALLOCATES;
void emulator_free(struct emulator *emulator);
void emulator_resize(struct emulator *emulator, int columns, int rows);
/* Takes all the output so far. Until it is `complete`, half a frame or character is held back. */
void emulator_show(struct emulator *emulator, const struct buf *output, bool complete);
/* What it has to say to the questions in that output. The caller empties it. */
struct buf *emulator_answers(struct emulator *emulator);

const char *emulator_text(const struct emulator *emulator);
bool emulator_wraps(const struct emulator *emulator, const char *text);
/* The cell that a pointer into emulator_text belongs to. */
struct hud_cell emulator_cell(const struct emulator *emulator, const char *at);
struct hud_cell emulator_cursor(const struct emulator *emulator);
bool emulator_mode(const struct emulator *emulator, int mode);
/* Names a mode that a shell would not expect to find, or gives NULL. */
const char *emulator_left_on(const struct emulator *emulator);
