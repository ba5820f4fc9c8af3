/* The stored conversations: listing, searching and deleting them. */
#pragma once

#include "core/chat/conversation.h"

/* [{id, title, persona, time, messages, tokens}], latest first. `persona` is a name. */
cJSON *archive_list(size_t skip, size_t most) ALLOCATES;
/* The id of the latest chat or try with this persona, or with any if that is NULL; or 0. */
int64_t archive_latest(const struct doc *persona);

bool archive_rename(int64_t id, const char *title, struct error *err);
/*
 * Erases its messages and the record of its turns. What it cost still counts toward caps. Follow it
 * with sweep_start, which takes the last of its words out of the files.
 */
bool archive_delete(int64_t id, struct error *err);
/* Before that, for a long one: deletes a slice of its newest messages. False when few are left. */
bool archive_shorten(int64_t id);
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
