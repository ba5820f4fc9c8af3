#include "cli/options.h"

#include <getopt.h>

#include "core/base/text.h"

enum { LONG_ONLY = 256 };

static const struct row {
    size_t member;
    struct option_use use;
    bool repeats;
} rows[] = {
#define AT(member) offsetof(struct arguments, member)
    {AT(ablate), {"ablate", NULL, "also run without each rule, to see which matter"}},
    {AT(all), {"all", "DIR", "write every document into this folder, as YAML"}},
    {AT(allow), {"allow", "GUARDS", "also answer these: authority,private,secrets,unconfined"}},
    {AT(as), {"as", "FORMAT", "the format; else that of its own file, or YAML"}},
    {AT(check), {"check", "FILE", "write nothing, and fail if this file is out of date"}},
    {AT(continues), {"continue", NULL, "go on with the latest conversation", 'c'}},
    {AT(draft), {"draft", NULL, "use the unsaved draft"}},
    {AT(dry_run), {"dry-run", NULL, "say what would change, and change nothing"}},
    {AT(fetch), {"fetch", NULL, "first download limits and prices from models.dev"}},
    {AT(files), {"file", "PATH", "attach a text file or an image; may be repeated"}, true},
    {AT(force), {"force", NULL, "overwrite a file that is in the way"}},
    {AT(from), {"from", "FORMAT", "read as this format, without guessing"}},
    {AT(help), {"help", NULL, "show how to use it", 'h'}},
    {AT(jobs), {"jobs", "N", "how many requests to make at once; 8 by default"}},
    {AT(json), {"json", NULL, "print data as JSON"}},
    {AT(judge), {"judge", "PERSONA", "whose model judges the replies"}},
    {AT(junit), {"junit", "FILE", "also write the results as JUnit XML"}},
    {AT(kind), {"kind", "KIND", "only turn, trial, coding, call, served or firing"}},
    {AT(limit), {"limit", "N", "how many to list"}},
    {AT(list), {"list", NULL, "list its keys, by their first characters"}},
    {AT(listen), {"listen", "HOST:PORT", "where to listen; 127.0.0.1:7707 by default"}},
    {AT(public_host), {"public-host", "NAME", "the host name of a proxy in front"}},
    {AT(live), {"live", NULL, "join a running HUD, and offer its open panels"}},
    {AT(map), {"map", "MAP", "open the map editor on this map"}},
    {AT(model), {"model", "ID", "in place of the persona's model"}},
    {AT(output), {"output", "FILE", "write to this file, not to standard output", 'o'}},
    {AT(page), {"page", "TYPE/NAME", "open that type's tab on this document"}},
    {AT(patience), {"patience", "SECONDS", "how long a hold waits; 600 by default"}},
    {AT(persona), {"persona", "PERSONA", "open the deck on this persona", 'p'}},
    {AT(problems), {"problems", NULL, "with --json, also list each refusal, as a string"}},
    {AT(project), {"project", "PROJECT", "in this project"}},
    {AT(prune), {"prune", "DAYS", "delete the records of runs older than this"}},
    {AT(repeat), {"repeat", "N", "how many times to run each trial"}},
    {AT(replace), {"replace", NULL, "replace a saved document that differs"}},
    {AT(resumes), {"resume", NULL, "go on with an interrupted run"}},
    {AT(revoke), {"revoke", NULL, "stop trusting it"}},
    {AT(search), {"search", "WORDS", "only runs with these in their title, persona or model"}},
    {AT(spend), {"spend", NULL, "show spend by day, persona and model"}},
    {AT(status), {"status", "STATUS", "only running, done, failed, cancelled or interrupted"}},
    {AT(trust), {"trust", NULL, "approve what would otherwise arrive inert"}},
    {AT(undo), {"undo", NULL, "take back the run's edits to files"}},
    {AT(version), {"version", NULL, "print the version", 'V'}},
    {AT(yes), {"yes", NULL, "answer yes to ordinary holds and questions", 'y'}},
#undef AT
};

/* Where one command gives an option a meaning of its own. */
static const struct {
    const char *verb;
    struct option_use use;
} senses[] = {
    {"", {"persona", "PERSONA", "start with this persona", 'p'}},
    {"ask", {"persona", "PERSONA", "who answers", 'p'}},
    {"ask", {"dry-run", NULL, "print the request, and neither send nor store it"}},
    {"ask", {"json", NULL, "print one JSON event a line"}},
    {"call", {"as", "PERSONA", "call with only this persona's authority"}},
    {"enrol", {"replace", NULL, "replace the enrolled one, after a code from it"}},
    {"export", {"force", NULL, "overwrite a changed file, or drop tool restrictions"}},
    {"key", {"revoke", NULL, "revoke the key with this hint, or else all of its keys"}},
    {"key", {"persona", "PERSONA", "first make the app, to talk to this persona", 'p'}},
    {"mcp", {"persona", "PERSONA", "publish this persona's tools, under its policy", 'p'}},
    {"restore", {"trust", NULL, "keep app keys that may have been revoked since"}},
    {"run", {"persona", "PERSONA", "who does the work", 'p'}},
    {"run", {"dry-run", NULL, "print the request, and neither send nor store it"}},
    {"run", {"json", NULL, "print one JSON event a line"}},
    {"run", {"continue", NULL, "go on with the project's latest conversation", 'c'}},
    {"runs", {"persona", "PERSONA", "only this persona's", 'p'}},
    {"runs", {"project", "PROJECT", "only this project's"}},
    {"runs", {"live", NULL, "follow the run until it ends"}},
    {"runs", {"model", "ID", "only this model's"}},
    {"serve", {"jobs", "N", "how many turns to run at once; 512 by default"}},
    {"test", {"yes", NULL, "ablate without asking about the requests", 'y'}},
    {"approve", {"yes", NULL, "approve it without asking", 'y'}},
    {"trust", {"yes", NULL, "trust it without listing its skills and asking", 'y'}},
    {"import", {"yes", NULL, "ask nothing, and leave inert what needs approval", 'y'}},
};

static bool applies(const struct verb *verb, const char *name)
{
    AUTO_FREE char *spaced = xformat(" %s ", name);
    return strstr(verb->options, spaced) || text_same(name, "help") ||
           (verb == verbs && text_same(name, "version"));
}

const struct option_use *options_next(const struct verb *verb, size_t *place)
{
    while (*place < COUNT(rows)) {
        const struct option_use *use = &rows[(*place)++].use;
        for (size_t i = 0; i < COUNT(senses); i++)
            if (text_same(senses[i].verb, verb->name) && text_same(senses[i].use.name, use->name))
                use = &senses[i].use;
        if (applies(verb, use->name))
            return use;
    }
    return NULL;
}

static void take(struct arguments *arguments, const struct row *row)
{
    void *member = (char *)arguments + row->member;
    if (row->repeats)
        VEC_PUSH(arguments->files, optarg);
    else if (row->use.value)
        *(const char **)member = optarg;
    else
        *(bool *)member = true;
    arguments->given |= 1UL << (row - rows);
}

/* `word` is what getopt_long has just passed, and refused. */
static bool refuse(const char *word, struct error *err)
{
    /* Within a cluster such as -xy, `word` is still the one before. */
    if (!text_starts(word, "--") || (optopt && !strchr(word, '=')))
        return fail(err, "unknown option -%c; after \"--\", every word is text", optopt);
    AUTO_FREE char *name = xstrndup(word + 2, strcspn(word + 2, "="));
    struct nearest nearest = {.word = name};
    for (size_t i = 0; i < COUNT(rows); i++) {
        if (text_same(rows[i].use.name, name))
            return fail(err, "--%s takes no value", name);
        text_consider(&nearest, rows[i].use.name);
    }
    return nearest.best ? fail(err, "unknown option --%s; did you mean --%s?", name, nearest.best)
                        : fail(err, "unknown option --%s", name);
}

bool options_read(int argc, char **argv, struct arguments *arguments, struct error *err)
{
    struct option options[COUNT(rows) + 1] = {{0}};
    AUTO_BUF struct buf letters = {0};
    buf_char(&letters, ':');
    for (size_t i = 0; i < COUNT(rows); i++) {
        const struct option_use *use = &rows[i].use;
        options[i] = (struct option){use->name, use->value ? required_argument : no_argument, NULL,
                                     use->letter ? use->letter : LONG_ONLY + (int)i};
        if (use->letter)
            buf_format(&letters, "%c%s", use->letter, use->value ? ":" : "");
    }
    bool ok = true;
    for (int found; (found = getopt_long(argc, argv, letters.data, options, NULL)) != -1;) {
        if (ok && found == ':')
            ok = fail(err, "%s needs a value", argv[optind - 1]);
        else if (ok && found == '?')
            ok = refuse(argv[optind - 1], err);
        for (size_t i = 0; i < COUNT(rows); i++)
            if (options[i].val == found)
                take(arguments, &rows[i]);
    }
    arguments->words = argv + optind;
    arguments->count = (size_t)(argc - optind);
    return ok;
}

bool options_check(const struct arguments *arguments, const struct verb *verb, struct error *err)
{
    for (size_t i = 0; i < COUNT(rows); i++)
        if (arguments->given >> i & 1 && !applies(verb, rows[i].use.name))
            return fail(err, "--%s does not apply to %s", rows[i].use.name,
                        verb == verbs ? "the HUD" : verb->name);
    return true;
}
