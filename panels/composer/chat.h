/*
 * The composer's conversations: one for each persona that has been talked to. They outlive the
 * panel, so a turn goes on while the operator is elsewhere.
 */
#pragma once

#include "capabilities/gate.h"
#include "core/chat/turn.h"

/* Something shown in a conversation that the model never sees. */
struct aside {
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
    struct caller agent, by_hand;
    struct turn *turn;
    struct buf unsent; /* came to nothing while the operator was talking to someone else */
    VEC(struct aside *) asides;
    unsigned long version; /* grows whenever there is something new to show */
    unsigned long epoch;   /* new whenever what was already shown may have changed */
};

/* NULL only when there are no personas. */
struct chat *chat_current(void);
void chat_turn_to(struct doc *persona);
/* The one that made a call. */
struct chat *chat_of(const struct call *call);
static inline struct doc *chat_persona(const struct chat *chat)
{
    return chat->conversation->persona;
}

/* If nothing comes of the message, it goes back to the composer's input. */
void chat_send(struct chat *chat, const char *text);
/* Runs a line such as `/TOOL {json}` as the operator. */
void chat_call(struct chat *chat, const char *line);
void chat_note(struct chat *chat, bool problem, const char *format, ...) PRINTF(3, 4);

bool chat_busy(const struct chat *chat);
void chat_cancel(struct chat *chat);
/* Starts a new conversation with the same persona. The chat must not be busy. */
void chat_restart(struct chat *chat);

enum activity { IDLE, BUSY, HELD };
enum activity chats_activity(const struct doc *persona);
void chats_cancel_all(void);
