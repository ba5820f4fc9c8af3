/* Who is calling a tool, and on what terms. */
#pragma once

#include "core/chat/conversation.h"
#include "core/chat/toolbox.h"

/* What becomes of a hold. */
enum consent {
    CONSENT_NOBODY, /* refused */
    CONSENT_ASK,    /* queued for the operator */
    CONSENT_GIVEN,  /* --yes */
};

/* What makes a hold more than ordinary. Neither --yes nor an allowance covers these. */
enum guard {
    GUARD_AUTHORITY = 1,  /* an agent changes what a persona may do */
    GUARD_PRIVATE = 2,    /* it reaches a private address */
    GUARD_SECRETS = 4,    /* it reads what is likely a secret */
    GUARD_UNCONFINED = 8, /* it runs a command outside any sandbox */
    GUARD_IN_PERSON = 16, /* no --allow covers it either */
};

struct seat;
struct tools;

struct caller {
    struct toolbox toolbox; /* set by caller_toolbox */
    struct doc *persona;    /* whose policy applies; NULL for the operator, a guest or an app */
    struct view view;
    bool sees_pages;
    enum consent consent;
    unsigned allow;                    /* the guards that --allow named */
    struct conversation *conversation; /* may be NULL */
    /* An agent from outside, in a persona's shape: {name, toolbanks, functioncalls}. Or NULL.
     * Beside a persona, it adds its toolbanks under that one's policy. */
    const cJSON *guest;
    struct doc *app; /* on whose behalf it calls, with only what that was granted; or NULL */
    /* If set, the names of the only tools that it is given, in place of its persona's. */
    const cJSON *only;
    /* The app's own, which it runs itself, and so need no grant; or NULL. */
    const struct tools *lent;
    struct seat *seat; /* its place in the pool, or NULL */
    /* Optional. One of its calls has new `progress`. */
    void (*progressed)(const struct call *call);

    /* For each type, the selected document that it last knew of. */
    struct doc *seen[DOCTYPE_ROOM];
    unsigned long read_at; /* docs_version when its turn began; 0 for no turn */
    cJSON *reads;          /* the same, by id, for each document read since; also files' stamps */
    cJSON *allowances;     /* what the operator allowed for the conversation; see caller_forget */
};

static inline bool caller_is_agent(const struct caller *caller)
{
    return caller->persona || caller->guest || caller->app;
}

/* For the history and the interlock. */
const char *caller_name(const struct caller *caller);
/* The same as a revision's author: "operator", or "agent guide". */
char *caller_author(const struct caller *caller) ALLOCATES;
void caller_note_read(struct caller *caller, const struct doc *doc);
/* The docs_version up to which it may be taken to know the document. */
unsigned long caller_read_at(const struct caller *caller, const struct doc *doc);
/* Readies the caller for a turn, which it must outlive. */
struct toolbox *caller_toolbox(struct caller *caller);
/* Frees what it has read and been allowed. */
void caller_forget(struct caller *caller);

/*
 * Whether every service that it may call has said what tools it has, or failed to. If not, they
 * are being asked: see tools_await. With a `tool`, only the service behind that one counts.
 */
bool caller_is_ready(const struct caller *caller, const char *tool);
