#include "request/fractal.h"

#include "deep/start.h"
#include "io/scene-parts.h"

static void clear_file(void *file) {
  g_free(((VkfLoadedFile *)file)->path);
}

VkfRequest vkf_request_new(VkfGradientFinder finder) {
  GArray *files = g_array_new(FALSE, FALSE, sizeof(VkfLoadedFile));
  g_array_set_clear_func(files, clear_file);
  return (VkfRequest){vkf_scene_new(), {finder, g_ptr_array_new_with_free_func(g_free), files}};
}

void vkf_request_clear(VkfRequest *self) {
  g_clear_pointer(&self->scene, vkf_scene_free);
  g_clear_pointer(&self->loader.warnings, g_ptr_array_unref);
  g_clear_pointer(&self->loader.files, g_array_unref);
}

gboolean vkf_request_finish(VkfRequest *self, GError **error) {
  const VkfFormula *formula = vkf_scene_formula(self->scene);
  int usual_power = vkf_formula_usual_power(formula);
  if (self->scene->power < usual_power)
    g_ptr_array_add(self->loader.warnings,
                    g_strdup_printf(_("formula=%s draws no fractal at power=%d; add power=%d or more"),
                                    formula->choice.name, self->scene->power, usual_power));
  g_autofree char *start = NULL;
  g_autofree char *better = vkf_code_with_better_start(self->scene, &start);
  if (better)
    g_ptr_array_add(
        self->loader.warnings,
        g_strdup_printf(_("from where it starts, this formula draws nothing; try starting it with '%s:'"),
                        start));
  return vkf_scene_load_parts(self->scene, &self->loader, error);
}

char *vkf_request_take_warnings(VkfRequest *self) {
  GPtrArray *warnings = self->loader.warnings;
  g_ptr_array_add(warnings, NULL);
  char *text = warnings->len > 1 ? g_strjoinv("\n", (char **)warnings->pdata) : NULL;
  g_ptr_array_set_size(warnings, 0);
  return text;
}

static gboolean load(VkfRequest *self, const char *path, GError **error) {
  if (!*path)
    return vkf_fail(error, VKF_ERROR_INPUT, _("load=: expected the name of a file"));
  VkfScene *scene = vkf_scene_load(path, self->scene, &self->loader, error);
  if (!scene)
    return FALSE;
  vkf_scene_free(self->scene);
  self->scene = scene;
  return TRUE;
}

static gboolean set_key(const char *key, const char *text, void *data, GError **error) {
  VkfRequest *self = data;
  return g_ascii_strcasecmp(key, "load") == 0 ? load(self, text, error)
                                              : vkf_scene_set(self->scene, key, text, error);
}

VkfWordSink vkf_request_sink(VkfRequest *self) {
  return (VkfWordSink){set_key, self};
}

char *vkf_settings_to_load(const char *path) {
  g_autofree char *quoted = g_shell_quote(path);
  return g_strconcat("load=", quoted, NULL);
}
