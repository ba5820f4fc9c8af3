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
/* The texts of its versions, oldest first. */
cJSON *memo_texts(const struct memo *record) ALLOCATES;
/* {key, versions}, both as SHA-256; a version that is very short is null. */
cJSON *memo_tombstone(const char *key, const cJSON *texts) ALLOCATES;

/* These three write, in the caller's transaction. `words` are the key and the text, folded. */
void memo_add(struct memo *record, const char *text, const char *words, const struct call *call);
void memo_seal(const struct memo *record);
/* Deletes every version. */
void memo_bury(const struct memo *record, const cJSON *tombstone, const char *author);

/* The id of the conversation that a call belongs to, or 0. */
int64_t memo_conversation(const struct call *call);
