/* The Services tab. It starts no server until a key asks for one. */
#include "capabilities/mcp/services.h"

#include "core/base/words.h"
#include "panels/catalogue/tabs.h"
#include "tui/shell/dialog.h"

static const struct look_of_state {
    enum style style;
    const char *sign;
} looks[] = {
    [SERVICE_IDLE] = {STYLE_MUTED, ""},      [SERVICE_STARTING] = {STYLE_ACCENT, "… "},
    [SERVICE_READY] = {STYLE_OK, "✓ "},      [SERVICE_FAILED] = {STYLE_DANGER, "✗ "},
    [SERVICE_PARKED] = {STYLE_DANGER, "✗ "}, [SERVICE_RETIRED] = {STYLE_MUTED, ""},
    [SERVICE_INERT] = {STYLE_WARNING, "! "},
};

static void status(struct styled *out, struct entry entry)
{
    enum service_state state = service_state(entry.doc, VIEW_DRAFTS, NULL);
    styled_format(out, looks[state].style, "%s%s", looks[state].sign, service_state_names[state]);
}

static void put_state(struct styled *out, struct doc *service)
{
    struct error why = {""};
    enum service_state state = service_state(service, VIEW_DRAFTS, &why);
    styled_put(out, looks[state].style, looks[state].sign);
    if (state == SERVICE_FAILED || state == SERVICE_PARKED)
        styled_format(out, looks[state].style, "%s: %s\n",
                      state == SERVICE_FAILED ? "Failed" : "Parked", why.text);
    else
        styled_put(out, looks[state].style,
                   keys_in(state == SERVICE_READY      ? "Running; {services.check} restarts it.\n"
                           : state == SERVICE_STARTING ? "Starting.\n"
                           : state == SERVICE_RETIRED
                               ? "Retired, so it never starts; {services.retire} restores it.\n"
                               : "It starts on first need; {services.check} checks it now.\n"));
}

static void summary(struct styled *out, struct entry entry)
{
    put_state(out, entry.doc);
    const cJSON *tools = service_tools(entry.doc, VIEW_DRAFTS);
    const cJSON *routine = json_get(draft_trusted(entry.doc), "routine");
    size_t marked = 0, count = json_count(tools);
    JSON_EACH (tool, tools)
        marked += json_find(routine, "*") || json_find(routine, json_text(tool, "name"));
    if (tools)
        styled_format(out, STYLE_TEXT, "%zu tool%s, %zu routine; %s\n", count, plural(count),
                      marked, keys_in("{services.tools} lists them."));
    styled_format(
        out, STYLE_MUTED, "%s %s.*\n",
        keys_in("To give a persona its tools: {hud.deck}, {deck.functioncalls}, and tick"),
        entry.doc->name);
}

static void remark_on_tools(struct styled *out, struct doc *service, const char *field)
{
    if (service_tools(service, VIEW_DRAFTS))
        styled_put(out, STYLE_MUTED, "A ticked tool is routine, and runs at once. The rest hold.");
    else
        styled_put(out, STYLE_WARNING,
                   service_state(service, VIEW_DRAFTS, NULL) == SERVICE_STARTING
                       ? "Asking it for its tools…"
                       : keys_in("Its tools are not known; {services.check} asks for them."));
}

static const struct dial tools_dial = {&service_type, FIELDS("routine"), .remark = remark_on_tools,
                                       .kind = KIND_SERVED};
static const struct panel_ops tools_panel = CHECKLIST_DIAL("routine", "Routine tools", &tools_dial);

static void show_tools(struct panel *panel, int unused)
{
    shell_open(&tools_panel, NULL, true);
}

/* A service has a command or a url, and what goes with the one would be refused with the other. */
static bool reach_by(cJSON *body, const char *answer, struct error *err)
{
    AUTO_FREE char *text = text_trimmed(answer);
    bool remote = text_starts(text, "http://") || text_starts(text, "https://");
    cJSON *value = remote ? json_string(text) : words_split(text, err);
    if (!value)
        return false;
    json_set(body, remote ? "url" : "command", value);
    json_set(body, remote ? "command" : "url", NULL);
    json_set(body, remote ? "env" : "headers", NULL);
    return doctype_accept(service_type, body, NULL, err);
}

/* With no document, goes on to ask for a new one's name. */
static bool reached(void *doc, const char *answer, struct error *err)
{
    if (!answer)
        return true;
    AUTO_JSON cJSON *body = doc ? json_copy(draft_body(doc))
                                : json_parse("{\"type\": \"service\", \"name\": \"new\"}", NULL);
    if (!reach_by(body, answer, err))
        return false;
    if (doc)
        return draft_replace(doc, json_copy(body), BY_OPERATOR, err);
    stage_create_from(body, NULL);
    return true;
}

static void ask_how_to_reach(struct doc *doc)
{
    dialog_prompt(&(struct prompt_dialog){
        "Where is the server?",
        "The command that starts it, which no shell reads; or its address, from http:// or "
        "https://.",
        .placeholder = "npx -y @modelcontextprotocol/server-everything", reached, doc});
}

static void create(void)
{
    ask_how_to_reach(NULL);
}

static bool choose(struct doc *doc, const char *field)
{
    bool switches = (text_same(field, "command") || text_same(field, "url")) &&
                    !json_get(draft_body(doc), field);
    if (switches)
        ask_how_to_reach(doc);
    else if (text_same(field, "routine"))
        show_tools(NULL, 0);
    return switches || text_same(field, "routine");
}

static bool is_retired(void)
{
    return stage_document() && json_true(draft_body(stage_document()), "retired");
}

static const char *why_not_check(struct panel *panel)
{
    const char *why = catalogue_untrusted(panel);
    return why || !is_retired() ? why : keys_in("It is retired; {services.retire} restores it");
}

static void check(struct panel *panel, int unused)
{
    service_probe(stage_document(), VIEW_DRAFTS);
}

static const char *check_hint(struct panel *panel)
{
    if (why_not_check(panel))
        return NULL;
    enum service_state state = service_state(stage_document(), VIEW_DRAFTS, NULL);
    return state == SERVICE_IDLE ? "check" : "restart";
}

static void retire(struct panel *panel, int unused)
{
    bool restoring = is_retired();
    if (catalogue_set(stage_document(), "retired", restoring ? NULL : cJSON_CreateTrue()) &&
        draft_changed(stage_document()))
        shell_toast(TOAST_INFO, "%s in the draft; %s", restoring ? "Restored" : "Retired",
                    keys_in("{hud.save} makes it so everywhere"));
}

static const char *retire_hint(struct panel *panel)
{
    return is_retired() ? "restore" : NULL;
}

static const struct command commands[] = {
    {"services.check", "t", "Check or restart the server", check, .hint_now = check_hint,
     .why_not = why_not_check},
    {"services.tools", "T", "List its tools, and mark them routine", show_tools, "tools",
     .why_not = stage_empty},
    {"services.retire", "z", "Retire or restore it", retire, .hint_now = retire_hint,
     .why_not = stage_empty},
    {0},
};

struct catalogue services_tab = {
    CATALOGUE("services", "Services", &service_type),
    .stage.dial.choose = choose,
    .commands = commands,
    .create = create,
    .empty =
        "A service is an MCP server, whose tools personas can call.\n{catalogue.new} adds one, and "
        "{hud.import} imports an mcpServers file.",
    .status = status,
    .summary = summary,
};
