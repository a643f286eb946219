#include "io/import/entries.h"

#include "io/import/import.h"

typedef struct {
  GPtrArray *entries;
  GHashTable *uses; /* of each name */
  GString *text;    /* the open entry's body, or else the latest words between entries */
  VkfEntry *open;
  gboolean quoted;
} Splitter;

static void free_entry(void *data) {
  VkfEntry *entry = data;
  g_free(entry->name);
  g_free(entry->body);
  g_free(entry);
}

/* Its name is the last line before the brace. */
static void open_entry(Splitter *self) {
  const char *line = strrchr(g_strchomp(self->text->str), '\n');
  g_autofree char *name = g_strstrip(g_utf8_make_valid(line ? line : self->text->str, -1));
  guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(self->uses, name)) + 1;
  self->open = g_new0(VkfEntry, 1);
  self->open->name = uses > 1 || !*name ? g_strchug(g_strdup_printf("%s (%u)", name, uses)) : g_strdup(name);
  if (g_ascii_strcasecmp(name, "comment") != 0)
    g_hash_table_insert(self->uses, g_steal_pointer(&name), GUINT_TO_POINTER(uses));
  g_ptr_array_add(self->entries, self->open);
  g_string_truncate(self->text, 0);
}

static void close_entry(Splitter *self) {
  self->open->body = g_strdup(self->text->str);
  if (g_ascii_strcasecmp(self->open->name, "comment") == 0)
    g_ptr_array_remove_index(self->entries, self->entries->len - 1);
  self->open = NULL;
  g_string_truncate(self->text, 0);
}

/* FALSE for a brace that closes nothing. */
static gboolean add_line(Splitter *self, const char *line) {
  for (; *line && (self->quoted || *line != ';'); line++) {
    if (*line == '\\' && !line[1])
      return TRUE;
    self->quoted ^= self->open && *line == '"';
    if (self->quoted || (*line != '{' && *line != '}'))
      g_string_append_c(self->text, *line);
    else if (*line == '{')
      open_entry(self);
    else if (self->open)
      close_entry(self);
    else
      return FALSE;
  }
  self->quoted = FALSE;
  g_string_append_c(self->text, '\n');
  return TRUE;
}

GPtrArray *vkf_entries_split(const char *text, GError **error) {
  g_auto(GStrv) lines = vkf_split_lines(text);
  g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(free_entry);
  g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GString) gathered = g_string_new(NULL);
  Splitter splitter = {entries, uses, gathered};
  for (guint at = 0; lines[at]; at++)
    if (!add_line(&splitter, lines[at])) {
      vkf_fail(error, VKF_ERROR_INPUT, _("line %u: this } closes no entry"), at + 1);
      return NULL;
    }
  if (entries->len > 0)
    return g_steal_pointer(&entries);
  vkf_fail(error, VKF_ERROR_INPUT, _("the file has no entry, written as name { ... }"));
  return NULL;
}

static gboolean has_name(const void *entry, const void *name) {
  return g_str_equal(((const VkfEntry *)entry)->name, name);
}

static gboolean has_name_in_any_case(const void *entry, const void *name) {
  return g_ascii_strcasecmp(((const VkfEntry *)entry)->name, name) == 0;
}

const VkfEntry *vkf_entries_find(const GPtrArray *entries, const char *name, GError **error) {
  guint index = 0;
  gboolean found = !name || g_ptr_array_find_with_equal_func((GPtrArray *)entries, name, has_name, &index) ||
                   g_ptr_array_find_with_equal_func((GPtrArray *)entries, name, has_name_in_any_case, &index);
  const VkfEntry *entry = entries->pdata[index];
  if (found && entry->body)
    return entry;
  g_autofree char *shown = vkf_excerpt(found ? entry->name : name);
  if (found)
    vkf_fail(error, VKF_ERROR_INPUT, _("the entry '%s' has no closing }; is the file cut short?"), shown);
  else
    vkf_fail(error, VKF_ERROR_INPUT, _("no entry is called '%s'; vkfractal FILE --list-entries names them"),
             shown);
  return NULL;
}
