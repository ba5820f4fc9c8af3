#include "tui/terminal/display.h"

#include <curses.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "tui/terminal/looks_curses.h"

enum {
    LARGEST_SIDE = 2000,
    /* Changing more rows than this can tear, which is worth the 16 bytes that prevent it. */
    SMALL_FRAME_ROWS = 4,
};

static struct grid drawn, shown;
static bool repairing;

bool display_open(struct error *err)
{
    use_env(FALSE); /* LINES and COLUMNS go stale */
    use_tioctl(TRUE);
    if (!looks_open_screen())
        return fail(err, "no description of this terminal is installed; check TERM");
    /* Until it has been ended once, ncurses writes at every cursor move, not once a frame. */
    endwin();
    if (!tigetstr("cup"))
        return fail(err, "a terminal of type \"%s\" cannot move its cursor; check TERM",
                    termname());
    refresh(); /* before colours start, or it would reset the user's palette */
    raw();
    noecho();
    nonl();
    typeahead(-1);
    idlok(stdscr, TRUE);
    display_reset();
    return true;
}

void display_close(void)
{
    grid_free(&drawn);
    grid_free(&shown);
}

void display_capability(struct buf *out, const char *name)
{
    for (const char *at = tigetstr(name); at && *at; at++) {
        if (text_starts(at, "$<") && strchr(at, '>'))
            at = strchr(at, '>');
        else
            buf_char(out, *at);
    }
}

void display_reset(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(MIN(size.ws_row, LARGEST_SIDE), MIN(size.ws_col, LARGEST_SIDE));
    /* Frames go straight to newscr, so the memory of stdscr can hold our grids. */
    wresize(stdscr, 1, 1);
    grid_reset(&shown, COLS, LINES);
    werase(newscr);
    clearok(curscr, TRUE);
    repairing = true;
}

struct canvas display_canvas(void)
{
    return grid_reset(&drawn, shown.width, shown.height);
}

static bool same_cell(const struct cell *a, const struct cell *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static void write_row(int y, const struct cell *cells, const struct cell *old, cchar_t *row)
{
    int start = 0, end = drawn.width, count = 0;
    while (same_cell(&cells[start], &old[start]))
        start++;
    while (same_cell(&cells[end - 1], &old[end - 1]))
        end--;
    start -= cells[start].code == CELL_CONTINUED;
    end += end < drawn.width && cells[end].code == CELL_CONTINUED;
    for (int x = start; x < end; x++) {
        if (cells[x].code == CELL_CONTINUED && looks_are_wide())
            continue;
        bool repeats = count && same_cell(&cells[x], &cells[x - 1]);
        row[count] = repeats ? row[count - 1] : looks_convert(&cells[x]);
        count++;
    }
    mvwadd_wchnstr(newscr, y, start, row, count);
}

static int write_changed_rows(void)
{
    size_t width = (size_t)drawn.width;
    AUTO_FREE cchar_t *row = xmalloc(width * sizeof *row);
    int changed = 0;
    for (int y = 0; y < drawn.height; y++) {
        const struct cell *cells = drawn.cells + (size_t)y * width;
        const struct cell *old = shown.cells + (size_t)y * width;
        if (memcmp(cells, old, width * sizeof *cells) != 0) {
            write_row(y, cells, old, row);
            changed++;
        }
    }
    return changed;
}

static void send(const char *sequence)
{
    file_write_fd(STDOUT_FILENO, sequence, strlen(sequence));
}

void display_show(void)
{
    if (drawn.width != shown.width || drawn.height != shown.height)
        return;
    if (repairing)
        looks_apply();
    bool big = write_changed_rows() > SMALL_FRAME_ROWS;
    if (big)
        send("\033[?2026h");
    /* ncurses sends only changes of visibility, and cannot know what others have done to it. */
    if (repairing)
        curs_set(1);
    if (!drawn.has_cursor)
        curs_set(0);
    leaveok(newscr, !drawn.has_cursor);
    wmove(newscr, drawn.cursor_y, drawn.cursor_x);
    doupdate();
    if (drawn.has_cursor)
        curs_set(1);
    if (big)
        send("\033[?2026l");

    struct grid spare = shown;
    shown = drawn;
    drawn = spare;
    repairing = false;
}
