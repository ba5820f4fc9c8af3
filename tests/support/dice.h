/* Seeded chance for property tests: `struct dice dice = {seed}` always rolls the same. */
#pragma once

#include "tests/support/check.h"

struct dice {
    uint64_t state;
};

uint64_t dice_bits(struct dice *dice);
/* From 0 to `sides` - 1. */
size_t dice_roll(struct dice *dice, size_t sides);
#define DICE_PICK(dice, array) ((array)[dice_roll(dice, COUNT(array))])

/* Valid text of up to `pieces` pieces, rich in what quoting, escaping and wrapping get wrong. */
char *dice_text(struct dice *dice, size_t pieces) ALLOCATES;
/* A tree of such text and of numbers, long ones too, nested up to `depth`. */
cJSON *dice_json(struct dice *dice, int depth) ALLOCATES;
