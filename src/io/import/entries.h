/* Files of many entries, each `name { ... }`, as Fractint and Ultra Fractal write them. A semicolon starts a
 * comment, a backslash at a line's end joins the next line, and text between the entries is ignored. */
#pragma once

#include "base/error.h"

typedef struct {
  char *name; /* in UTF-8; a second one of a name gets " (2)" */
  char *body; /* without comments; NULL if its closing brace is missing */
} VkfEntry;

/* At least one VkfEntry, or NULL. */
GPtrArray *vkf_entries_split(const char *text, GError **error);

/* The whole entry of that name, whatever its letter case, or for NULL the first. */
const VkfEntry *vkf_entries_find(const GPtrArray *entries, const char *name, GError **error);
