#include "gpu/loader.h"

#include <gmodule.h>

#ifdef G_OS_WIN32
#define LIBRARY "vulkan-1.dll"
#define ADVICE N_("Install the newest driver for your graphics card from its maker.")
#else
#define LIBRARY "libvulkan.so.1"
#define ADVICE                                                                                               \
  N_("Install the Vulkan driver for your graphics card, or Mesa's lavapipe, which needs none (on Debian "    \
     "and Ubuntu: apt install mesa-vulkan-drivers).")
#endif

#define DEFINE_FUNCTION(name) PFN_##name name;
VKF_VULKAN_FUNCTIONS(DEFINE_FUNCTION)

/* Returns the reason if it fails. The library stays open, since drivers leave threads behind. */
static void *find_functions(G_GNUC_UNUSED void *data) {
#define ROW(name) {#name, (void **)&(name)},
  const struct {
    const char *name;
    void **pointer;
  } functions[] = {VKF_VULKAN_FUNCTIONS(ROW)};
  GModule *library = g_module_open(LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
    if (!library || !g_module_symbol(library, functions[i].name, functions[i].pointer))
      return g_utf8_make_valid(g_module_error(), -1);
  return NULL;
}

gboolean vkf_vulkan_load(GError **error) {
  static GOnce once = G_ONCE_INIT;
  const char *reason = g_once(&once, find_functions, NULL);
  return !reason ||
         vkf_fail(error, VKF_ERROR_DEVICE, _("Vulkan is not installed. %s (%s)"), _(ADVICE), reason);
}

gboolean vkf_fail_without_driver(GError **error) {
  return vkf_fail(error, VKF_ERROR_DEVICE, _("No Vulkan device was found. %s"), _(ADVICE));
}
