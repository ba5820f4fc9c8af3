#include "core/skills/skill.h"

bool skill_check(const cJSON *body, const cJSON **where, struct error *err)
{
    return true;
}
