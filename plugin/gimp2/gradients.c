#include "host.h"

char **vkf_host_gradient_names(void) {
  int count = 0;
  char **names = gimp_gradients_get_list("", &count);
  /* It need not end with NULL. */
  names = g_renew(char *, names, (size_t)count + 1);
  names[count] = NULL;
  return names;
}

char *vkf_host_active_gradient(void) {
  return gimp_context_get_gradient();
}
