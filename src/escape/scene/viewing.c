#include "escape/scene/viewing.h"

static void fit(VkfRecipe *self, VkfSize size) {
  vkf_view_fit(vkf_as_scene(self), size);
}

/* The whole fractal stays whole in the new shape. */
static void resize(VkfRecipe *self, VkfSize size, VkfSize new_size) {
  VkfScene *scene = vkf_as_scene(self);
  g_autoptr(VkfScene) home = vkf_scene_copy(scene);
  vkf_scene_take(home, NULL, VKF_KEYS_VIEW);
  g_autoptr(VkfScene) new_home = vkf_scene_copy(home);
  vkf_view_fit(home, size);
  vkf_view_fit(new_home, new_size);
  if (!vkf_scene_changes(scene, home))
    vkf_scene_take(scene, new_home, VKF_KEYS_VIEW);
}

static void crop(VkfRecipe *self, VkfSize size, VkfWindow window, VkfSize new_size) {
  vkf_view_crop(vkf_as_scene(self), size, window, new_size);
}

static void zoom(VkfRecipe *self, VkfSize size, double x, double y, double factor) {
  VkfScene *scene = vkf_as_scene(self);
  vkf_view_fit(scene, size);
  vkf_view_zoom_at(scene, vkf_view_place(scene, size, x * size.width, y * size.height), factor);
}

static void take(VkfRecipe *self, const VkfRecipe *leader) {
  vkf_scene_take(vkf_as_scene(self), vkf_as_scene(leader), VKF_KEYS_VIEW | VKF_KEYS_MIRRORS);
}

static gboolean shows_same(const VkfRecipe *a, const VkfRecipe *b, VkfSize size) {
  return vkf_view_shows_same(vkf_as_scene(a), vkf_as_scene(b), size);
}

/* Another set's picture stays where it is, as does one that is mapped. */
static gboolean map(const VkfRecipe *from, VkfSize from_size, const VkfRecipe *to, VkfSize to_size,
                    double matrix[6]) {
  const VkfScene *before = vkf_as_scene(from), *after = vkf_as_scene(to);
  gboolean moves = !(vkf_scene_changes(before, after) & VKF_CHANGES_SET) && !vkf_view_is_mapped(after);
  VkfPixelMap found = {
      {.xx = (double)to_size.width / from_size.width, .yy = (double)to_size.height / from_size.height}};
  if (moves && !vkf_view_map(before, from_size, after, to_size, &found))
    return FALSE;
  memcpy(matrix,
         (double[]){found.linear.xx, found.linear.yx, found.linear.xy, found.linear.yy, found.x0, found.y0},
         6 * sizeof *matrix);
  return TRUE;
}

const VkfViewing vkf_scene_viewing = {.fit = fit,
                                      .resize = resize,
                                      .crop = crop,
                                      .zoom = zoom,
                                      .take = take,
                                      .shows_same = shows_same,
                                      .map = map};
