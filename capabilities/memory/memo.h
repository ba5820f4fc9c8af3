/* A record in a memory: the versions of a text under one key. */
#pragma once

#include "capabilities/memory/space.h"

enum { MEMO_TEXT_BYTES = 1 << 20 };

struct memo {
    struct space space;
    const char *key; /* borrowed from the call's arguments */
    /* Of the latest version; all 0 when there is none. No id is ever used twice. */
    int64_t id;
    long version;
    bool sealed;
};

/* The one that a call's `key` names, which need not exist. */
bool memo_of(const struct call *call, struct memo *record, struct error *err);
/* The same, for a call that held. Fails if the latest version is not the one that was shown. */
bool memo_as_held(const struct call *call, struct memo *record, struct error *err);
/* Whether its key has a tombstone. If so, `account` describes that. */
bool memo_was_purged(const struct memo *record, struct error *account);
/* Fails with what became of it, or with a near key. */
bool memo_exists(const struct memo *record, struct error *err);
/* For the transaction that acts on it: whether it is still as memo_of found it. */
bool memo_unchanged(const struct memo *record, struct error *err);

/* {key, version, time, by, run, conversation?, sealed?, latest?, text} for a version's id. */
cJSON *memo_describe(int64_t id) ALLOCATES;
/* Adds to an array a slice more of its versions' texts, oldest first. False at their end. */
bool memo_read_texts(const struct memo *record, cJSON *texts);
/* {key, versions}, both as SHA-256. It may run on a worker. */
cJSON *memo_tombstone(const char *key, const cJSON *texts) ALLOCATES;

/* These four write, as part of the caller's transaction. */
void memo_add(struct memo *record, const char *text, const struct call *call);
void memo_seal(const struct memo *record);
/*
 * Deletes a slice of its oldest versions, and moves `*oldest` past their texts. False, deleting
 * none, once so little is left that it can go with the latest.
 */
bool memo_wear_down(const struct memo *record, const cJSON **oldest);
/* Deletes every version that is left. */
void memo_bury(const struct memo *record, const cJSON *tombstone, const char *author);

/* The id of the conversation that a call belongs to, or 0. */
int64_t memo_conversation(const struct call *call);
/* The key, a line break and the text. */
char *memo_joined(const char *key, const char *text) ALLOCATES;
