#include "core/base/text.h"

#include <ctype.h>
#include <utf8proc.h>

#include "capabilities/adapters/search.h"
#include "core/base/base64.h"
#include "core/base/utf8.h"
#include "core/net/url.h"

static bool count(struct aside *aside, struct error *err)
{
    const char *text = json_text(aside->arguments, "text");
    size_t length = strlen(text), words = 0, lines = 0;
    for (size_t i = 0; i < length; i++) {
        words += !isspace((unsigned char)text[i]) && (!i || isspace((unsigned char)text[i - 1]));
        lines += text[i] == '\n' || i + 1 == length;
    }
    json_set_number(aside->result, "characters", (double)text_characters(text));
    json_set_number(aside->result, "words", (double)words);
    json_set_number(aside->result, "lines", (double)lines);
    json_set_number(aside->result, "tokens", (double)text_tokens(text, length));
    return true;
}

/* Each conversion works on plain bytes, with real NULs. */

static bool map_characters(struct buf *out, const struct buf *in, int32_t (*map)(int32_t))
{
    for (size_t at = 0; at < in->length;) {
        int32_t codepoint;
        at += text_decode(in->data + at, in->length - at, &codepoint);
        utf8_put(out, map(codepoint));
    }
    return true;
}

static bool to_upper(struct buf *out, const struct buf *in)
{
    return map_characters(out, in, utf8proc_toupper);
}

static bool to_lower(struct buf *out, const struct buf *in)
{
    return map_characters(out, in, utf8proc_tolower);
}

static bool to_base64(struct buf *out, const struct buf *in)
{
    base64_encode(out, buf_text(in), in->length);
    return true;
}

static bool from_base64(struct buf *out, const struct buf *in)
{
    return base64_decode(out, buf_text(in), in->length);
}

static bool to_url(struct buf *out, const struct buf *in)
{
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, buf_text(in), in->length);
    url_escape(out, buf_text(&text));
    return true;
}

static bool from_url(struct buf *out, const struct buf *in)
{
    for (const char *at = buf_text(in); at < buf_text(in) + in->length; at++) {
        if (*at != '%') {
            buf_char(out, *at);
            continue;
        }
        if (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
            return false;
        buf_char(out, (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16));
        at += 2;
    }
    return true;
}

static bool convert(struct aside *aside, struct error *err)
{
    static const struct {
        const char *name;
        bool (*run)(struct buf *out, const struct buf *in);
    } conversions[] = {
        {"upper", to_upper}, {"lower", to_lower},    {"base64", to_base64},
        {"url", to_url},     {"from-url", from_url}, {"from-base64", from_base64},
    };
    const char *text = json_text(aside->arguments, "text"), *to = json_text(aside->arguments, "to");
    AUTO_BUF struct buf out = {0};
    text_release(&aside->bytes, text, strlen(text));
    for (size_t i = 0; i < COUNT(conversions); i++)
        if (text_same(to, conversions[i].name) && !conversions[i].run(&out, &aside->bytes))
            return fail(err, "the text is not valid for %s", to);
    if (text_valid(buf_text(&out), out.length) < out.length)
        return fail(err, "what that decodes to is not text");
    AUTO_BUF struct buf result = {0};
    text_adopt(&result, buf_text(&out), out.length);
    json_set_text(aside->result, "text", buf_text(&result));
    return true;
}

static bool text_count(struct call *call, struct error *err)
{
    return aside_run(call, count, NULL);
}

static bool text_find(struct call *call, struct error *err)
{
    return aside_run(call, search_find, NULL);
}

static bool text_replace(struct call *call, struct error *err)
{
    return aside_run(call, search_replace, NULL);
}

static bool text_convert(struct call *call, struct error *err)
{
    return aside_run(call, convert, NULL);
}

const struct toolset text_tools = {
    "seeds/tools/text",
    (const struct executor[]){{"text.count", text_count},
                              {"text.find", text_find},
                              {"text.replace", text_replace},
                              {"text.convert", text_convert},
                              {0}},
};
