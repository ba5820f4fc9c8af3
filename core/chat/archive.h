/* The stored conversations: listing, searching and deleting them. */
#pragma once

#include "core/chat/conversation.h"
#include "core/store/sweep.h"

/* [{id, title, persona, time, messages, tokens}], latest first. `persona` is a name. */
cJSON *archive_list(size_t skip, size_t most) ALLOCATES;
/* The id of the latest chat or try with this persona, or with any if that is NULL; or 0. */
int64_t archive_latest(const struct doc *persona);

bool archive_rename(int64_t id, const char *title, struct error *err);
/* `failure` is NULL once it has gone. */
typedef void deleted_fn(int64_t id, const char *failure);
/*
 * Erases its messages and the record of its turns, on an errand. What it cost still counts toward
 * caps. A sweep then takes the last of its words out of the files.
 */
void archive_delete(int64_t id, deleted_fn *deleted, swept_fn *swept);
/* For when the loop has ended: sees that a deletion under way still gets its sweep. */
void archive_finish(void);
/* Whether deleting it would also erase what undoes a coding run. */
bool archive_has_edits(int64_t id);

/*
 * A search for messages that hold every word of a query, in any case and of any length. It reads
 * the store newest first, a slice at a time, so that it never holds up a key.
 */
struct search {
    VEC(char *) words;
    int64_t before; /* the message that it has got back to */
    /* [{id, title, persona, time, message, excerpt}] */
    cJSON *hits;
};

enum { SEARCH_HITS = 200 };

struct search search_start(const char *query);
/* Reads one slice. False when there is no more, or it has enough hits. */
bool search_step(struct search *search);
/* Whether a text from text_folded has every word. With no words, none does. */
bool search_matches(const struct search *search, const char *folded);
void search_free(struct search *search);

/* Where the query's first word is in a text, to the nearest line or word; 0 if it is not. */
size_t search_locate(const char *text, const char *query);
