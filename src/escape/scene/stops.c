#include "escape/scene/stops.h"

#include "image/gradient.h"

static gboolean find_stops(const char *key, const char *name, char **stops, VkfGradientFinder finder,
                           GError **error) {
  if (*stops)
    return TRUE;
  GError *failure = NULL;
  const VkfBuiltinGradient *builtin = vkf_builtin_gradient(name);
  /* The default gradient is always ours. */
  if (finder && builtin != vkf_builtin_gradient(vkf_settings_find(&vkf_scene_settings, key)->initial))
    *stops = finder(name, &failure);
  if (builtin && !*stops && !failure)
    *stops = g_strdup(builtin->stops);
  if (*stops)
    return TRUE;
  if (!failure) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (builtin = vkf_builtin_gradients; builtin->name; builtin++)
      g_string_append_printf(names, "%s%s", names->len ? ", " : "", builtin->name);
    vkf_fail(&failure, VKF_ERROR_INPUT, _("no such gradient; the built-in ones are %s"), names->str);
  }
  g_autofree char *shown = vkf_excerpt(name);
  g_propagate_prefixed_error(error, failure, "%s=%s: ", key, shown);
  return FALSE;
}

gboolean vkf_scene_find_gradient(VkfScene *self, VkfGradientFinder finder, GError **error) {
  return find_stops("gradient", self->gradient, &self->gradient_stops, finder, error) &&
         find_stops("inside-gradient", self->inside_gradient, &self->inside_gradient_stops, finder, error);
}
