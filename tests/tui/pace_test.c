#include "tui/terminal/pace.h"

#include "tests/support/dice.h"

/* A link on a pretend clock, which is offered a frame every `gap` milliseconds. */
struct link {
    int64_t bytes_per_ms, trip, gap;
    size_t frame;
    bool keys;
    size_t lose_one_in; /* of the answers; 0 for none */
};

struct outcome {
    int offered, sent, requests;
    int64_t longest_queue, longest_pause; /* milliseconds */
};

static struct outcome simulate(struct link link)
{
    struct pace pace = {0};
    struct outcome outcome = {0};
    struct dice dice = {link.frame};
    VEC(int64_t) answers = {0};
    int64_t busy_until = 0, last_frame = 0;
    bool stale = false;
    for (int64_t now = 0; now < 30 * 1000; now++) {
        int requests = 0;
        while (answers.count && answers.at[0] <= now) {
            VEC_REMOVE(answers, 0);
            if (!link.lose_one_in || dice_roll(&dice, link.lose_one_in))
                requests += pace_answered(&pace, now);
        }
        busy_until = MAX(busy_until, now);
        if (requests)
            VEC_PUSH(answers, busy_until + link.trip);
        outcome.offered += now % link.gap == 0;
        stale |= now % link.gap == 0;
        if (stale && !pace_delay(&pace, now, link.keys)) {
            stale = false;
            outcome.sent++;
            outcome.longest_queue = MAX(outcome.longest_queue, busy_until - now);
            outcome.longest_pause = MAX(outcome.longest_pause, now - last_frame);
            last_frame = now;
            busy_until += (int64_t)link.frame / link.bytes_per_ms;
            if (pace_sent(&pace, now, link.frame)) {
                VEC_PUSH(answers, busy_until + link.trip);
                requests++;
            }
        }
        outcome.requests += requests;
    }
    VEC_FREE(answers);
    pace_forget(&pace);
    return outcome;
}

Test(pace, any_link_is_kept_busy_and_its_queue_short)
{
    struct dice dice = {6};
    for (int round = 0; round < 200; round++) {
        struct link link = {.bytes_per_ms = 8 << dice_roll(&dice, 8),
                            .trip = 1 + (int64_t)dice_roll(&dice, 400),
                            .gap = 30 + (int64_t)dice_roll(&dice, 30),
                            .frame = 100 + dice_roll(&dice, 8000),
                            .keys = dice_roll(&dice, 2)};
        struct outcome outcome = simulate(link);
        int64_t frame_ms = MAX((int64_t)link.frame / link.bytes_per_ms, 1);
        int64_t possible = MIN(outcome.offered, 30 * 1000 / frame_ms);
        int64_t frames_ahead = link.keys ? 3 : 2; /* a key's frame may overtake the window */
        cr_assert_leq(outcome.longest_queue, 750 + frames_ahead * frame_ms, "round %d", round);
        cr_assert_geq(outcome.sent, possible / 2, "round %d", round);
    }
}

Test(pace, a_fast_link_with_a_long_delay_drops_only_its_first_frames)
{
    struct outcome outcome = simulate((struct link){10 * 1000, 150, 50, 4000});
    cr_assert_geq(outcome.sent, outcome.offered - 12);
}

Test(pace, small_frames_are_never_asked_about)
{
    struct outcome outcome = simulate((struct link){8, 150, 30, 90, .keys = true});
    cr_assert_eq(outcome.requests, 0);
    cr_assert_eq(outcome.sent, outcome.offered);
}

Test(pace, a_terminal_that_never_answers_is_asked_once_and_waited_for_once)
{
    struct outcome outcome = simulate((struct link){1000, 10, 50, 3000, .lose_one_in = 1});
    cr_assert_eq(outcome.requests, 1);
    cr_assert_geq(outcome.sent, outcome.offered - 50);
}

Test(pace, lost_answers_only_pause_the_screen)
{
    struct outcome outcome = simulate((struct link){8, 150, 50, 3000, .lose_one_in = 10});
    cr_assert_leq(outcome.longest_pause, 5000);
    cr_assert_geq(outcome.sent, 20);
}

Test(pace, keys_overtake_a_full_window_while_their_frames_are_small)
{
    struct pace pace = {0};
    cr_assert(pace_sent(&pace, 0, 5000));
    for (int64_t now = 1; now < 100; now++) {
        cr_assert_gt(pace_delay(&pace, now, false), 0);
        cr_assert_eq(pace_delay(&pace, now, true), 0);
        cr_assert_not(pace_sent(&pace, now, 1));
    }
    pace_sent(&pace, 100, 5000);
    cr_assert_gt(pace_delay(&pace, 101, true), 0);
    pace_forget(&pace);
}
