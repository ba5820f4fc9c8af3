#include "panels/runs/listing.h"

#include "core/base/words.h"
#include "tui/shell/shell.h"

/* Rows read past the cursor, which is more than a screen shows; and the most read between keys. */
enum { AHEAD = 100, SLICE = 1000 };

static bool is_among(const char *word, const char *const *names)
{
    while (*names && !text_same(*names, word))
        names++;
    return *names;
}

/* False for a word that is only to be looked for. */
static bool take_term(struct runs_filter *filter, const char *word)
{
    const struct {
        const char *prefix, **slot;
        const char *const *names;
    } fields[] = {
        {"persona:", &filter->persona},           {"model:", &filter->model},
        {"project:", &filter->project},           {"status:", &filter->status, run_status_names},
        {"kind:", &filter->kind, run_kind_names},
    };
    for (size_t i = 0; i < COUNT(fields); i++) {
        bool prefixed = text_starts(word, fields[i].prefix);
        if (prefixed || (fields[i].names && is_among(word, fields[i].names))) {
            *fields[i].slot = word + (prefixed ? strlen(fields[i].prefix) : 0);
            return true;
        }
    }
    return false;
}

static void parse(struct runs_listing *listing, const char *text)
{
    listing->terms = words_split(text, NULL);
    AUTO_BUF struct buf words = {0};
    JSON_EACH (term, listing->terms)
        if (!take_term(&listing->filter, term->valuestring))
            buf_join(&words, " ", term->valuestring);
    /* A quote that is left open is more likely an apostrophe. */
    if (!listing->terms) {
        listing->terms = json_array();
        buf_put(&words, text);
    }
    listing->filter.words = json_push(listing->terms, json_string(buf_text(&words)))->valuestring;
}

static void read_on(void *context)
{
    struct runs_listing *listing = context;
    struct runs_page *page = &listing->page;
    size_t wanted = listing->to_end ? SIZE_MAX : listing->list.cursor + AHEAD;
    timer_stop(&listing->reading);
    if (!page->complete && page->rows.count < wanted)
        runs_read(page, &listing->filter, MIN(wanted, page->rows.count + SLICE));
    if (listing->to_end && page->rows.count)
        listing->list.cursor = page->rows.count - 1;
    if (page->complete)
        listing->to_end = false;
    else if (page->rows.count < wanted)
        timer_start(&listing->reading, 0, read_on, listing);
    shell_redraw_soon();
}

static int64_t newest_run(void)
{
    AUTO_RUNS_PAGE struct runs_page page = {0};
    runs_read(&page, &(struct runs_filter){0}, 1);
    return page.rows.count ? page.rows.at[0].id : 0;
}

/* False if it has been deleted. */
static bool read_again(struct run_row *row)
{
    struct run_row now;
    if (!runs_get(row->id, &now, NULL))
        return false;
    run_row_free(row);
    *row = now;
    return true;
}

/* Moves the old rows that `fresh` does not reach to its end. */
static void carry_over(struct runs_page *fresh, struct runs_page *old)
{
    size_t left = 0;
    int64_t reached = fresh->before;
    VEC_EACH (row, old->rows) {
        bool may_change = row->status == RUN_RUNNING || row->status == RUN_INTERRUPTED;
        if (row->id >= reached || (may_change && !read_again(row)))
            old->rows.at[left++] = *row;
        else
            VEC_PUSH(fresh->rows, *row);
    }
    old->rows.count = left;
    fresh->before = MIN(reached, old->before);
    fresh->complete = old->complete;
    struct runs_groups *groups = fresh->groups;
    fresh->groups = old->groups;
    old->groups = groups;
}

/* Its cost does not grow with the record, and the cursor keeps its run. */
static void refresh(void *context)
{
    struct runs_listing *listing = context;
    int64_t chosen = listing_chosen(listing) ? listing_chosen(listing)->id : INT64_MAX;
    int64_t seen = listing->newest, purges = listing->purges;
    listing->newest = newest_run();
    listing->purges = runs_purges();
    AUTO_RUNS_PAGE struct runs_page old = listing->page;
    struct runs_page *page = &listing->page;
    *page = (struct runs_page){0};
    runs_read(page, &listing->filter, AHEAD);
    /* Pruning takes the oldest, so they tell whether the rest can be trusted. */
    bool pruned = old.rows.at && old.rows.count && !read_again(&VEC_LAST(old.rows));
    if (!page->complete && page->before <= seen && !pruned && purges == listing->purges)
        carry_over(page, &old);

    struct list *list = &listing->list;
    size_t below_top = list->cursor - MIN(list->top, list->cursor);
    for (list->cursor = 0;
         list->cursor + 1 < page->rows.count && page->rows.at[list->cursor].id > chosen;)
        list->cursor++;
    list->top = list->top ? list->cursor - MIN(below_top, list->cursor) : 0;
    read_on(listing);
}

void listing_filter(struct runs_listing *listing, const char *text, const char *project)
{
    listing_free(listing);
    parse(listing, text);
    if (project)
        listing->filter.project = json_push(listing->terms, json_string(project))->valuestring;
    listing->newest = newest_run();
    listing->purges = runs_purges();
    listing->page.complete = !runs_filter_check(&listing->filter, &listing->problem);
    listing->follower = (struct follower){refresh, listing};
    if (!listing->page.complete)
        follow_start(&listing->follower);
    read_on(listing);
}

bool listing_key(struct runs_listing *listing, int key)
{
    if (!list_key(&listing->list, listing->page.rows.count, key))
        return false;
    listing->to_end = key == 'G' || key == KEY_END;
    read_on(listing);
    return true;
}

const struct run_row *listing_chosen(const struct runs_listing *listing)
{
    size_t cursor = listing->list.cursor;
    return cursor < listing->page.rows.count ? &listing->page.rows.at[cursor] : NULL;
}

void listing_free(struct runs_listing *listing)
{
    follow_stop(&listing->follower);
    timer_stop(&listing->reading);
    runs_page_free(&listing->page);
    cJSON_Delete(listing->terms);
    *listing = (struct runs_listing){0};
}
