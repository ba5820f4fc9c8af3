/* The recurring moves of the composer's tests. */
#pragma once

#include "tests/panels/desk.h"

/* Declares `box` and `hud`. */
#define AT_THE_DESK                                                                                \
    AUTO_BOX struct sandbox *box = desk_open();                                                    \
    AUTO_HUD struct hud *hud = desk_hud(box)

#define sent(box, chat) (mock_chat((box)->mock, chat)->body.data)

/* Waits until no turn is running. */
#define expect_idle(box) expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0")

/* Says something, and waits for the whole of this reply. */
static inline void exchange(struct sandbox *box, struct hud *hud, const char *said,
                            const char *reply)
{
    int chat = mock_say(box->mock, reply);
    submit(hud, said);
    mock_chat(box->mock, chat);
    expect_idle(box);
}

/* Says something, and leaves the reply paused. */
static inline int stall(struct sandbox *box, struct hud *hud, const char *said)
{
    int chat = mock_say_paused(box->mock, "Thinking aloud", " and done.");
    submit(hud, said);
    expect_text(hud, "Thinking aloud");
    return chat;
}

/* Paragraphs from "line 1." on, as far as `last`. */
static inline const char *numbered(struct sandbox *box, int first, int last)
{
    AUTO_BUF struct buf text = {0};
    for (int i = first; i <= last; i++)
        buf_format(&text, "line %d.\n\n", i);
    return sandbox_format(box, "%s", text.data);
}
