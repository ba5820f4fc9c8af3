#include "core/runs/follow.h"

#include <stddef.h>

#include "core/store/peers.h"

enum { THROTTLE_MS = 100 };

static struct follower *followers;
static struct timer telling;

static void tell_ours(void)
{
    for (struct follower *one = followers, *next; one; one = next) {
        next = one->next;
        one->changed(one->context);
    }
}

void follow_start(struct follower *follower)
{
    for (const struct follower *one = followers; one; one = one->next)
        if (one == follower)
            return;
    if (!followers)
        peers_follow(tell_ours);
    follower->next = followers;
    followers = follower;
}

void follow_stop(struct follower *follower)
{
    for (struct follower **link = &followers; *link; link = &(*link)->next) {
        if (*link == follower) {
            *link = follower->next;
            if (!followers)
                peers_follow(NULL);
            return;
        }
    }
}

static void tell_all(void *context)
{
    peers_poke_followers();
    tell_ours();
}

void follow_note_change(void)
{
    if (!telling.armed)
        timer_start(&telling, THROTTLE_MS, tell_all, NULL);
}

/* With nobody left to tell, the timer would only wake an idle process. */
void follow_note_end(void)
{
    peers_poke_followers();
    if (followers)
        follow_note_change();
    else
        timer_stop(&telling);
}
