#include "capabilities/adapters/html.h"
#include "capabilities/functioncalls/aside.h"
#include "capabilities/functioncalls/transfer.h"
#include "core/base/text.h"
#include "core/net/media.h"
#include "core/net/private.h"
#include "core/net/url.h"

enum { PAGE_LIMIT = 8 << 20, FETCH_MS = 30 * 1000, DEFAULT_LENGTH = 20000 };

static char *address_of(const struct call *call)
{
    AUTO_FREE char *typed = text_trimmed(json_text(call->arguments, "url"));
    bool bare = !text_starts(typed + strcspn(typed, ":/?"), "://");
    AUTO_FREE char *whole = xformat("%s%s", bare ? "https://" : "", typed);
    return url_tidy(whole);
}

static bool weigh_fetch(struct call *call, struct error *err)
{
    AUTO_FREE char *address = address_of(call);
    struct url url;
    if (!url_parse(address, &url, err))
        return false;
    buf_format(&call->hold.summary, "fetch a page from %s", url.host);
    buf_format(&call->hold.detail, "GET %s", address);
    call->hold.guards = private_host(url.host) ? GUARD_PRIVATE : 0;
    return true;
}

static const char *skip_characters(const char *at, long count)
{
    for (; *at && count > 0; count--)
        while ((*++at & 0xc0) == 0x80) {
        }
    return at;
}

static void add_window(struct aside *aside, const char *text)
{
    long start = json_long(aside->arguments, "start", 0);
    long length = json_long(aside->arguments, "length", DEFAULT_LENGTH);
    const char *from = skip_characters(text, start), *to = skip_characters(from, length);
    AUTO_FREE char *window = xstrndup(from, (size_t)(to - from));
    json_set_text(aside->result, "text", window);
    if (*to)
        json_set_number(aside->result, "next_start", (double)(start + length));
    if (*to || start)
        json_set_number(aside->result, "characters", (double)text_characters(text));
}

static bool read_page(struct aside *aside, struct error *err)
{
    const char *type = json_text(aside->result, "type");
    AUTO_BUF struct buf source = {0};
    if (!media_text(&source, type, buf_text(&aside->bytes), aside->bytes.length))
        return fail(err, "that is not a page of text, but %s", type ? type : "binary data");
    const char *text = buf_text(&source);
    if (type ? !media_is(type, "html") : text[strspn(text, " \t\r\n")] != '<') {
        add_window(aside, text);
        return true;
    }
    const char *base =
        json_true(aside->arguments, "links") ? json_text(aside->result, "url") : NULL;
    struct readable page = html_read(text, base);
    if (page.title.length)
        json_set_text(aside->result, "title", page.title.data);
    add_window(aside, buf_text(&page.text));
    buf_free(&page.title);
    buf_free(&page.text);
    return true;
}

static void fetched(struct call *call, const struct received *received)
{
    if (transfer_refuse_status(call, received))
        return;
    json_set_text(call->result, "url", received->url);
    if (received->type)
        json_set_text(call->result, "type", received->type);
    if (received->cut)
        json_set_bool(call->result, "truncated", true);
    aside_run(call, read_page, &received->body);
}

static bool web_fetch(struct call *call, struct error *err)
{
    struct outgoing request = {xstrdup("GET"), address_of(call), json_object()};
    json_set_text(request.headers, "Accept", "text/markdown, text/html;q=0.9, */*;q=0.8");
    bool agreed = call->hold.guards & GUARD_PRIVATE;
    transfer_start(call, &request,
                   (struct transfer_terms){FETCH_MS, PAGE_LIMIT, agreed, .done = fetched});
    return true;
}

const struct toolset web_tools = {
    "seeds/tools/web",
    (const struct executor[]){{"web.fetch", web_fetch, weigh_fetch}, {0}},
};
