#include "gpu/cache.h"

#include "base/system.h"

#include <string.h>

/* A key chooses one of this many files of its kind, which bounds the cache. */
enum { FILES = 1024, SEAL_BYTES = 64 };

static char *path_of(const char *kind, const char *key) {
  g_autofree char *name = g_strdup_printf("%03x.%s", g_str_hash(key) % FILES, kind);
  g_autofree char *folder = vkf_cache_folder();
  return g_build_filename(folder, name, NULL);
}

/* A file is the bytes after a seal, which tells both that it is whole and what it was made from. */
static char *seal(const char *key, const void *bytes, size_t size) {
  return g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), bytes, size);
}

GBytes *vkf_cache_load(const char *kind, const char *key) {
  g_autofree char *path = path_of(kind, key), *contents = NULL;
  size_t size = 0;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &contents, &size, NULL) ||
      size <= SEAL_BYTES)
    return NULL;
  g_autofree char *expected = seal(key, contents + SEAL_BYTES, size - SEAL_BYTES);
  return memcmp(contents, expected, SEAL_BYTES) == 0 ? g_bytes_new(contents + SEAL_BYTES, size - SEAL_BYTES)
                                                     : NULL;
}

void vkf_cache_store(const char *kind, const char *key, GBytes *bytes) {
  size_t size = 0;
  const char *words = g_bytes_get_data(bytes, &size);
  g_autofree char *path = path_of(kind, key), *folder = g_path_get_dirname(path),
                  *sealed = seal(key, words, size);
  g_autoptr(GString) contents = g_string_append_len(g_string_new(sealed), words, (gssize)size);
  /* Without a cache it only takes longer next time. */
  if (g_mkdir_with_parents(folder, 0700) == 0)
    g_file_set_contents_full(path, contents->str, (gssize)contents->len,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
}
