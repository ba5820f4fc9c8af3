/* Listing and searching the local chats, latest first, a file at a time. */
#pragma once

#include "core/chat/archive.h"
#include "core/chats/places.h"

#define SCAN_NO_HIT "No message holds all of those words."

struct scan {
    atomic_bool cancelled; /* the only member that another thread may touch during a step */
    struct places places;
    cJSON *keys;
    struct search search;
    chatlogs all; /* once walked */
    bool walked;
    size_t next;       /* in `all` */
    size_t unreadable; /* files and folders */
    chatlogs found;    /* the caller may empty it between steps */
};

/* A blank query lists every chat but subagents'. Call it from the loop; it reads no file. */
struct scan *scan_new(const char *query) ALLOCATES;
void scan_free(struct scan *scan);

/* Fills `all` the first time, and then reads one file. False when none is left. Suits a worker. */
bool scan_step(struct scan *scan);

/* Gives the chat a title and a folder, from the two ends of its file. False if it has nothing. */
bool scan_describe(struct scan *scan, struct chatlog *log);

/* Whether the message has every word. What a program injected never does. */
bool scan_matches(const struct search *search, const struct said *said);
/* Where the first word is in the message's text. */
size_t scan_locate(const struct search *search, const char *text);
