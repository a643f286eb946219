#include "host.h"

char **vkf_host_gradient_names(void) {
  g_autofree GimpGradient **gradients = gimp_gradients_get_list("");
  GPtrArray *names = g_ptr_array_new();
  for (GimpGradient **gradient = gradients; gradient && *gradient; gradient++)
    g_ptr_array_add(names, gimp_resource_get_name(GIMP_RESOURCE(*gradient)));
  g_ptr_array_add(names, NULL);
  return (char **)g_ptr_array_free(names, FALSE);
}

char *vkf_host_active_gradient(void) {
  GimpGradient *gradient = gimp_context_get_gradient();
  return gradient ? gimp_resource_get_name(GIMP_RESOURCE(gradient)) : NULL;
}
