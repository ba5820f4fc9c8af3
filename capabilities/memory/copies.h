/*
 * The copies of a record's texts in the rest of the store. Finding them reads all of it and changes
 * nothing; erasing them then has little to read. Both belong on an errand.
 */
#pragma once

#include "capabilities/memory/memo.h"
#include "capabilities/memory/redact.h"

struct copies;

/* Who purges. Its own run and conversation are looked at closely. */
struct purger {
    int64_t run, conversation;
    char app[ID_SIZE]; /* the id of the app that it acts for, or empty */
};

/* The record, and the redactor of its texts, must outlive it. */
struct copies *copies_new(const struct memo *record, const struct redactor *redactor,
                          struct purger purger) ALLOCATES;
void copies_free(struct copies *copies);

/* Reads one slice. False when there is no more. */
bool copies_find(struct copies *copies);
/* In the transaction that ends the record: redacts them, with any made since. Gives how many. */
size_t copies_erase(struct copies *copies);
/* Appends what it found and must leave alone, such as: 1 saved revision, 2 other records. */
void copies_put_left(const struct copies *copies, struct buf *out);
/* For how many files, counted in each run that wrote them, it erased what undo had kept. */
size_t copies_undos_lost(const struct copies *copies);
/* Whether a text was too short to be looked for everywhere. */
bool copies_may_be_missed(const struct copies *copies);
