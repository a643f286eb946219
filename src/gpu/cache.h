/* SPIR-V in the user's cache folder. Any thread may call these. */
#pragma once

#include <glib.h>

/* `kind` is the files' extension, and `key` a checksum of all that the SPIR-V was made from. NULL unless it
 * is there and whole. */
GBytes *vkf_cache_load(const char *kind, const char *key);
void vkf_cache_store(const char *kind, const char *key, GBytes *spirv);
