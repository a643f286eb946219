/* What the readers of other programs' files share. */
#pragma once

#include "kind/load.h"

/* A file being read into `scene`. Readers of whole scenes get the defaults; readers of palettes, the scene so
 * far. */
typedef struct {
  VkfScene *scene;
  const char *name; /* the file's, without its folder; or the entry's */
  VkfGradientFinder finder;
  GPtrArray *warnings;
  const VkfEntryFile *file; /* that the entry is from; or NULL */
  GArray *files;            /* as in a VkfLoader */
} VkfImport;

/* `text` has no byte-order mark and no NUL, but may not be UTF-8. Of a file with entries, it is the body of
 * one. */
typedef gboolean (*VkfImporter)(VkfImport *self, const char *text, GError **error);

gboolean vkf_import_explorer(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_kf(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_kf_palette(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_fraktaler(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_par(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_frm(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_map(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_ggr(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_gpl(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_ugr(VkfImport *self, const char *text, GError **error);

void vkf_import_warn(VkfImport *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The path of a file that an entry names: beside the entry's own, or in `folder` beside that one's folder.
 * Its name may be in another letter case, and lack `extension`. NULL if there is none. */
char *vkf_import_find_beside(VkfImport *self, const char *name, const char *extension, const char *folder);

/* Gives the scene these stops, under the file's name. Takes `stops`. */
gboolean vkf_import_gradient(VkfImport *self, char *stops, GError **error);

/* Appends a VkfColor from line `number` of a palette: a level for each channel, and then any comment. */
gboolean vkf_palette_add_line(GArray *colors, const char *line, guint number, int channels, GError **error);

/* Gives the scene these colors, spread evenly. */
gboolean vkf_import_palette(VkfImport *self, const GArray *colors, GError **error);

/* A double's exact value. A deep location exists only for the very factors that it was found with. */
char *vkf_all_digits(double value);

/* Lines without their ends or surrounding space. */
char **vkf_split_lines(const char *text);

/* A file's values by key, whatever the key's letter case. Reading a bad value records the first such error
 * and gives the fallback, so that a reader can check once, at its end. */
typedef struct {
  GHashTable *values;
  GError *error;
} VkfFields;

void vkf_fields_init(VkfFields *self);
void vkf_fields_clear(VkfFields *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfFields, vkf_fields_clear)

void vkf_fields_add(VkfFields *self, const char *key, const char *value);

/* Adds a "key: value" line, which is line `number` of its file. */
void vkf_fields_add_line(VkfFields *self, const char *line, guint number);

const char *vkf_fields_text(const VkfFields *self, const char *key, const char *fallback);
double vkf_fields_number(VkfFields *self, const char *key, double fallback, double min, double max);
int vkf_fields_integer(VkfFields *self, const char *key, int fallback, int min, int max);

/* Sets the scene's `setting` to the text of `key`, unrounded. */
void vkf_fields_copy(VkfFields *self, const char *key, const char *fallback, VkfScene *scene,
                     const char *setting);

/* Sets the scene's `setting` to a value worked out from the file. */
void vkf_fields_set(VkfFields *self, VkfScene *scene, const char *setting, double value);

/* Gives the scene the named formula that equals `code`, or else that text. */
void vkf_fields_set_formula(VkfFields *self, VkfScene *scene, const char *code);

/* Records a refusal, unless there is one already. */
void vkf_fields_refuse(VkfFields *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* FALSE if anything was refused. */
gboolean vkf_fields_finish(VkfFields *self, GError **error);
