#include "core/net/frames.h"

#include "tests/support/check.h"

static void note(void *told, const char *name, const char *data, size_t length)
{
    buf_format(told, "<%s>%s", name, data);
}

Test(frames, events_lines_and_whole_bodies_are_all_read)
{
    static const char *const cases[][2] = {
        {"\xef\xbb\xbf"
         "data:{}\n\n",
         "<>{}"},
        {"event: a\nid: 1\ndata: [1,\n: comment\ndata: 2]\n\ndata: 3", "<a>[1,\n2]<>3"},
        {"data: {}\ndata: {}\n", "<>{}<>{}"},
        {"data: {\n\ndata: {}\n\n", "<>{<>{}"},
        {"{\"a\":\"\\\"{\"}\n\n{}\r\n{\"cut", "<>{\"a\":\"\\\"{\"}<>{}"},
        {" [{\n\n}]", "<> [{\n\n}]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_BUF struct buf told = {0};
        struct frames frames = {note, &told};
        cr_assert(frames_feed(&frames, cases[i][0], strlen(cases[i][0]), NULL));
        frames_end(&frames);
        frames_free(&frames);
        expect_same(told.data, cases[i][1]);
    }
}

Test(frames, an_event_that_never_closes_is_refused_at_the_limit)
{
    AUTO_FREE char *line = xformat("data: [%*s\n", 1 << 20, "");
    struct frames frames = {note};
    struct error err;
    int fed = 0;
    while (fed < 20 && frames_feed(&frames, line, strlen(line), &err))
        fed++;
    frames_free(&frames);
    cr_assert_eq(fed, 15);
    expect_contains(err.text, "limit of 16 MiB");
}
