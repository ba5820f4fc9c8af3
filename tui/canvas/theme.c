#include "tui/canvas/theme.h"

#include "core/base/assets.h"
#include "core/base/text.h"

static const char *const roles[STYLE_ROLES] = {
    [STYLE_TEXT] = "text",         [STYLE_STRONG] = "strong",       [STYLE_MUTED] = "muted",
    [STYLE_ACCENT] = "accent",     [STYLE_BRAND] = "brand",         [STYLE_HEADING] = "heading",
    [STYLE_FRAME] = "frame",       [STYLE_FOCUS] = "focus",         [STYLE_SELECTED] = "selected",
    [STYLE_KEY] = "key",           [STYLE_MATCH] = "match",         [STYLE_OK] = "ok",
    [STYLE_WARNING] = "warning",   [STYLE_DANGER] = "danger",       [STYLE_DRAFT] = "draft",
    [STYLE_AGENT] = "agent",       [STYLE_ADDED] = "added",         [STYLE_REMOVED] = "removed",
    [STYLE_USER] = "user",         [STYLE_ASSISTANT] = "assistant", [STYLE_MUST] = "must",
    [STYLE_NEVER] = "never",       [STYLE_PREFER] = "prefer",       [STYLE_CONTEXT] = "context",
    [STYLE_CODE] = "code",         [STYLE_LINK] = "link",           [STYLE_LITERAL] = "literal",
    [STYLE_MARKER] = "marker",     [STYLE_KEYWORD] = "keyword",     [STYLE_TYPE] = "type",
    [STYLE_FUNCTION] = "function", [STYLE_STRING] = "string",       [STYLE_NUMBER] = "number",
    [STYLE_COMMENT] = "comment",
};
/* In the order of the palette, and of the attribute bits. */
static const char *const colours[] = {"black", "red",     "green", "yellow",
                                      "blue",  "magenta", "cyan",  "white"};
static const char *const attributes[] = {"bold", "dim", "italic", "underline", "reverse"};

static const struct look plain = {-1, -1, 0};

static int position(const char *word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_same(word, names[i]))
            return (int)i;
    return -1;
}

static bool read_look(const char *text, struct look *look, struct error *err)
{
    *look = plain;
    AUTO_FREE char *words = xstrdup(text);
    short *slot = &look->foreground;
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        bool bright = text_starts(word, "bright-");
        int colour = position(bright ? word + strlen("bright-") : word, colours, COUNT(colours));
        int attribute = position(word, attributes, COUNT(attributes));
        if (colour >= 0)
            *slot = (short)(bright ? colour + 8 : colour);
        else if (attribute >= 0)
            look->attributes |= (unsigned)STYLE_BOLD << attribute;
        else if (text_same(word, "on"))
            slot = &look->background;
        else if (!text_same(word, "plain"))
            return fail(err, "\"%s\" is not a colour or an attribute", word);
    }
    return true;
}

static bool read_looks(const cJSON *section, struct look *looks, struct error *err)
{
    JSON_EACH (entry, section) {
        int role = position(entry->string, roles, COUNT(roles));
        if (role < 0)
            return fail(err, "there is no role \"%s\"", entry->string ? entry->string : "");
        if (!cJSON_IsString(entry))
            return fail(err, "role \"%s\" must be text, such as \"cyan bold\"", roles[role]);
        if (!read_look(entry->valuestring, &looks[role], err))
            return fail_in(err, "role \"%s\"", roles[role]);
    }
    return true;
}

bool theme_read(const cJSON *document, struct theme *out, struct error *err)
{
    for (size_t role = 0; role < STYLE_ROLES; role++)
        out->colour[role] = plain;
    if (!read_looks(json_get(document, "roles"), out->colour, err))
        return false;
    for (size_t role = 0; role < STYLE_ROLES; role++)
        out->mono[role] = (struct look){-1, -1, out->colour[role].attributes};
    return read_looks(json_get(document, "mono"), out->mono, err);
}

const struct theme *theme_default(void)
{
    static struct theme theme;
    static bool loaded;
    struct error err;
    if (!loaded && !theme_read(asset_json("themes/default"), &theme, &err))
        die("the built-in theme: %s", err.text);
    loaded = true;
    return &theme;
}

bool theme_colour_refused(void)
{
    const char *refused = getenv("NO_COLOR");
    return refused && *refused;
}
