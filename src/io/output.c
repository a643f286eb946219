#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static gboolean fail(const VkfOutput *self, const char *reason, GError **error) {
  g_autofree char *name = g_filename_display_name(self->path);
  return vkf_fail(error, VKF_ERROR_FAILED, _("cannot write %s: %s"), name, reason);
}

gboolean vkf_output_fail(const VkfOutput *self, GError **error) {
  return fail(self, g_strerror(errno ? errno : EIO), error);
}

VkfOutput *vkf_output_new(const char *path, GError **error) {
  g_autoptr(VkfOutput) self = g_new0(VkfOutput, 1);
  self->path = g_strdup(path);
  /* Renaming would replace a device or a pipe, and fail on a folder only after the render. */
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    fail(self, _("it is not a regular file"), error);
    return NULL;
  }
  g_autofree char *temporary = g_strconcat(path, ".part-XXXXXX", NULL);
  /* It would also replace a file that its owner has protected. */
  gboolean allowed = access(path, W_OK) == 0 || errno == ENOENT;
  int descriptor = allowed ? g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0666) : -1;
  if (descriptor >= 0) {
    self->temporary = g_steal_pointer(&temporary);
    self->file = fdopen(descriptor, "wb");
  }
  return self->file || vkf_output_fail(self, error) ? g_steal_pointer(&self) : NULL;
}

gboolean vkf_output_finish(VkfOutput *self, GError **error) {
  if (ferror(self->file) || fclose(g_steal_pointer(&self->file)) != 0 ||
      g_rename(self->temporary, self->path) != 0)
    return vkf_output_fail(self, error);
  g_clear_pointer(&self->temporary, g_free);
  return TRUE;
}

void vkf_output_free(VkfOutput *self) {
  if (!self)
    return;
  if (self->file)
    (void)fclose(self->file);
  if (self->temporary)
    (void)g_unlink(self->temporary);
  g_free(self->temporary);
  g_free(self->path);
  g_free(self);
}
