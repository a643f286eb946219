/* What is slow to make, in the user's cache folder. Any thread may call these. */
#pragma once

#include <glib.h>

/* `kind` is the files' extension, and `key` tells all that the bytes were made from. NULL unless they are
 * there and whole. */
GBytes *vkf_cache_load(const char *kind, const char *key);
void vkf_cache_store(const char *kind, const char *key, GBytes *bytes);
