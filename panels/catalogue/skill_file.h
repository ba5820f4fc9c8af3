/* Editing a project's SKILL.md where it lies. */
#pragma once

/* Opens it in the user's editor, and writes back what they changed. Toasts say how it went. */
void skill_file_edit(const char *folder);
