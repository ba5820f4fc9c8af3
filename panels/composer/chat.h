/*
 * The conversations that are open in the composer. They outlive the panel, so a turn goes on
 * while the operator is elsewhere. chat.c keeps them, and sending.h runs their turns.
 */
#pragma once

#include "capabilities/gate.h"
#include "core/chat/cut.h"
#include "core/chat/turn.h"

/* Something shown in a conversation that the model never sees. */
struct chat_aside {
    enum { ASIDE_NOTE, ASIDE_PROBLEM, ASIDE_CALL } kind;
    size_t position; /* the number of messages before it */
    char *text;      /* for a call, the line that was typed */
    char *answer;
    bool refused;
    struct call *call; /* until it is answered */
    struct chat *chat;
};

struct chat {
    struct conversation *conversation;
    struct caller agent, by_hand; /* an agent that sees no pages is "as shipped" */
    struct turn *turn;
    VEC(struct message *) queue;  /* sent during the turn, oldest first */
    VEC(struct message *) unsent; /* came to nothing while the operator was in another chat */
    VEC(struct chat_aside *) asides;
    size_t rewriting; /* one more than the position of the message being edited, or 0 */
    bool orphaned;    /* opened to be read, though its persona is gone */

    /* For sending.c: the latest attempt, and the summary that it may be waiting for. */
    struct message *message;
    bool repeated; /* by Try, so it never came from the input */
    struct turn_setup setup;
    bool summarising;
    struct cut_plan plan;

    unsigned long version; /* grows whenever there is something new to show */
    unsigned long epoch;   /* new whenever what was already shown may have changed */
};

/* NULL only when there are no personas. */
struct chat *chat_current(void);
/* Goes to the persona's latest open conversation, or to a new one. */
void chat_turn_to(struct doc *persona);
/* Starts another and goes to it. */
struct chat *chat_begin(struct doc *persona, enum conversation_kind kind);
/* The same for coding runs in a project; with NULL, for an ordinary chat. */
struct chat *chat_begin_in(struct doc *project, struct doc *persona);
/* The open one of this kind, and of no project, that was used last; or NULL. */
struct chat *chat_with(const struct doc *persona, enum conversation_kind kind);
/* NULL when that stored conversation is not open. */
struct chat *chat_find(int64_t id);
/* Opens a stored conversation if need be, and goes to it. */
struct chat *chat_resume(int64_t id, struct error *err);
void chat_switch(struct chat *chat);
/* It must not be busy. */
void chat_close(struct chat *chat);
/* The one that made a call. */
struct chat *chat_of(const struct call *call);

static inline struct doc *chat_persona(const struct chat *chat)
{
    return chat->conversation->persona;
}

/* NULL unless its turns are coding runs, which read saved documents and see no pages. */
static inline struct doc *chat_project(const struct chat *chat)
{
    return chat->conversation->project;
}

static inline bool chat_is_empty(const struct chat *chat)
{
    return !chat->conversation->length && !chat->asides.count;
}

/* The message that the input is an edit of, or NULL. */
const struct message *chat_edited(const struct chat *chat);

void chat_changed(void *chat);
/* For a change to what was already there, such as another branch. */
void chat_rewritten(struct chat *chat);
/* Puts a message back in the input, now or when the operator returns to this chat. */
void chat_give_back(struct chat *chat, const struct message *message);

/* Runs a line such as `/TOOL {json}` as the operator. */
void chat_call(struct chat *chat, const char *line);
void chat_note(struct chat *chat, bool problem, const char *format, ...) PRINTF(3, 4);

bool chat_busy(const struct chat *chat);
void chat_cancel(struct chat *chat);

struct chats {
    struct chat *const *at;
    size_t count;
};
/* Valid until one opens, closes or becomes the current one. */
struct chats chats_all(void);

enum activity { IDLE, BUSY, HELD };
enum activity chats_activity(const struct doc *persona);
void chats_cancel_all(void);
/* Reads it from the store again. One that is gone starts afresh. It must not be busy. */
void chat_reload(struct chat *chat);
void chats_reload(void);
/* Appends, a line each, all that the open chats have waiting to be sent. */
void chats_put_unsent(struct buf *out);
