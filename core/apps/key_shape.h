/* What an app's key looks like. Only its hash is known, so it is told by its shape. */
#pragma once

#define APP_KEY_PREFIX "levi_"
/* Hexadecimal digits in lower case follow the prefix. */
enum { APP_KEY_DIGITS = 48, APP_KEY_LENGTH = sizeof APP_KEY_PREFIX - 1 + APP_KEY_DIGITS };
