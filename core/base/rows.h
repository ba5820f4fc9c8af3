/*
 * A table of objects that other files define, in which a new one takes one row and no declaration:
 *
 *     #define FORMATS(ROW) ROW(yaml_format) ROW(dot_format)
 *     ROWS(struct format, formats, FORMATS);
 */
#pragma once

#include <stddef.h>

#define ROW_NAME(name) name,
#define ROW_ADDRESS(name) &(name),

/* Declares each object of the list, and defines `table` as their addresses, ended by NULL. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ROWS(type, table, LIST)                                                                    \
    extern const type LIST(ROW_NAME) *const table[];                                               \
    const type *const table[] = {LIST(ROW_ADDRESS) NULL}
/* NOLINTEND(bugprone-macro-parentheses) */
