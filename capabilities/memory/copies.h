/*
 * The copies of a record's texts in the rest of the store. Finding them reads all of it, a slice
 * at a time, and changes nothing; erasing them then has little to read.
 */
#pragma once

#include "capabilities/memory/memo.h"
#include "capabilities/memory/redact.h"

struct copies;

/*
 * The record, and the redactor of its texts, must outlive it. `call` is the purge, whose own
 * conversation is looked at closely.
 */
struct copies *copies_new(const struct memo *record, const struct redactor *redactor,
                          const struct call *call) ALLOCATES;
void copies_free(struct copies *copies);

/* Reads one slice. False when there is no more. */
bool copies_find(struct copies *copies);
/* In the caller's transaction: redacts a slice of them. False if the slice had room to spare. */
bool copies_erase_some(struct copies *copies);
/* In the one that ends the record: the rest, with any made since. Gives the rows changed in all. */
size_t copies_erase_rest(struct copies *copies);
/* Appends what it found and must leave alone, such as: 1 saved revision, 2 other records. */
void copies_put_left(const struct copies *copies, struct buf *out);
/* Whether a text was too short to be looked for everywhere. */
bool copies_may_be_missed(const struct copies *copies);
