#include "cli/options.h"

#include <getopt.h>

enum { LONG_ONLY = 256 };

static const struct row {
    const char *name;
    size_t member;
    enum { FLAG, VALUE, FILES } kind;
    char letter;
} rows[] = {
#define AT(member) offsetof(struct arguments, member)
    {"ablate", AT(ablate), FLAG},
    {"all", AT(all), VALUE},
    {"as", AT(as), VALUE},
    {"check", AT(check), VALUE},
    {"continue", AT(resume), FLAG, 'c'},
    {"draft", AT(draft), FLAG},
    {"dry-run", AT(dry_run), FLAG},
    {"fetch", AT(fetch), FLAG},
    {"file", AT(files), FILES},
    {"force", AT(force), FLAG},
    {"from", AT(from), VALUE},
    {"help", AT(help), FLAG, 'h'},
    {"jobs", AT(jobs), VALUE},
    {"json", AT(json), FLAG},
    {"judge", AT(judge), VALUE},
    {"junit", AT(junit), VALUE},
    {"map", AT(map), VALUE},
    {"model", AT(model), VALUE},
    {"output", AT(output), VALUE, 'o'},
    {"persona", AT(persona), VALUE, 'p'},
    {"repeat", AT(repeat), VALUE},
    {"replace", AT(replace), FLAG},
    {"trust", AT(trust), FLAG},
    {"version", AT(version), FLAG},
    {"yes", AT(yes), FLAG, 'y'},
#undef AT
};

static void take(struct arguments *arguments, const struct row *row)
{
    void *member = (char *)arguments + row->member;
    if (row->kind == FLAG)
        *(bool *)member = true;
    else if (row->kind == VALUE)
        *(const char **)member = optarg;
    else
        VEC_PUSH(arguments->files, optarg);
    arguments->given |= 1UL << (row - rows);
}

bool options_read(int argc, char **argv, struct arguments *arguments, struct error *err)
{
    struct option options[COUNT(rows) + 1] = {{0}};
    AUTO_BUF struct buf letters = {0};
    buf_char(&letters, ':');
    for (size_t i = 0; i < COUNT(rows); i++) {
        options[i] =
            (struct option){rows[i].name, rows[i].kind == FLAG ? no_argument : required_argument,
                            NULL, rows[i].letter ? rows[i].letter : LONG_ONLY + (int)i};
        if (rows[i].letter)
            buf_format(&letters, "%c%s", rows[i].letter, rows[i].kind == FLAG ? "" : ":");
    }
    bool ok = true;
    for (int found; (found = getopt_long(argc, argv, letters.data, options, NULL)) != -1;) {
        if (found == ':' || found == '?')
            ok = fail(err, found == ':' ? "%s needs a value" : "unknown option %s",
                      argv[optind - 1]);
        for (size_t i = 0; i < COUNT(rows); i++)
            if (options[i].val == found)
                take(arguments, &rows[i]);
    }
    arguments->words = argv + optind;
    arguments->count = (size_t)(argc - optind);
    return ok;
}

bool options_check(const struct arguments *arguments, const char *allowed, struct error *err)
{
    for (size_t i = 0; i < COUNT(rows); i++) {
        AUTO_FREE char *spaced = xformat(" %s ", rows[i].name);
        if (arguments->given >> i & 1 && !strstr(allowed, spaced))
            return fail(err, "--%s does not apply here", rows[i].name);
    }
    return true;
}
