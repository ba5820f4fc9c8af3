/*
 * The desk with skills. The user has memo, which ada names, and spare, which nobody does. The
 * working folder has deploy, and is not trusted.
 */
#pragma once

#include "tests/panels/desk.h"

#define DEPLOY ".agents/skills/deploy"

struct sandbox *skilled_open(void) ALLOCATES;
/* Replaces ada with one that has these skills, such as "memo, deploy". */
void skilled_bind(struct sandbox *box, const char *names);
/* Writes FOLDER/SKILL.md. */
void skilled_write(struct sandbox *box, const char *folder, const char *name, const char *words);
