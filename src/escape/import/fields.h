/* What the readers of other programs' fractals share. */
#pragma once

#include "escape/scene/scene.h"
#include "kind/import/import.h"

gboolean vkf_import_explorer(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_kf(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_kf_palette(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_fraktaler(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_par(VkfImport *self, const char *text, GError **error);
gboolean vkf_import_frm(VkfImport *self, const char *text, GError **error);

static inline VkfScene *vkf_import_scene(const VkfImport *self) {
  return vkf_as_scene(self->recipe);
}

/* A double's exact value. A deep location exists only for the very factors that it was found with. */
char *vkf_all_digits(double value);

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
