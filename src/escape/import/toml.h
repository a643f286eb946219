/* TOML for C, through toml++. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Calls `visit` for each value, with a key such as "location.real" or "formula.0.power". An empty table
 * has a key that ends in the dot. Booleans are
 * "1" and "0". Returns NULL, or what is wrong with the text; free it with g_free. */
char *vkf_toml_read(const char *text, void (*visit)(void *data, const char *key, const char *value),
                    void *data);

G_END_DECLS
