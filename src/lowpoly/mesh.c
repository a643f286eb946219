#include "lowpoly/mesh.h"

void vkf_mesh_free(VkfMesh *self) {
  if (!self)
    return;
  g_free(self->vertices);
  g_free(self->triangles);
  g_free(self);
}

static gboolean same(VkfVertex a, VkfVertex b) {
  return a.x == b.x && a.y == b.y;
}

gboolean vkf_points_check(VkfPoints points, GError **error) {
  VkfVertex a = {0}, b = {0};
  int different = 0;
  gboolean has_area = FALSE;
  for (guint i = 0; i < points.count; i++) {
    VkfVertex p = points.at[i];
    if (different == 0) {
      a = b = p;
      different = 1;
    } else if (!same(p, a) && !same(p, b)) {
      b = different == 1 ? p : b;
      different++;
      has_area |= (gint64)(b.x - a.x) * (p.y - a.y) != (gint64)(b.y - a.y) * (p.x - a.x);
    }
  }
  if (different < 3)
    return vkf_fail(error, VKF_ERROR_INPUT, _("fewer than three different points make no triangle"));
  return has_area || vkf_fail(error, VKF_ERROR_INPUT, _("all the points lie on one line"));
}
