#include "explore/explorer.h"

#include "base/clock.h"
#include "escape/abi.h"
#include "escape/scene/compile.h"
#include "kind/gradients.h"

#include <math.h>

#define SAME_GESTURE_SECONDS 0.8
#define SAME_TYPING_SECONDS 8.0
#define TYPING "typing"
#define HELD "held"

enum { MOST_HISTORY = 500 };

struct VkfExplorer {
  GPtrArray *history; /* of VkfScene */
  guint at;
  VkfSize size;
  const char *last_gesture; /* interned */
  double last_time;
  gboolean holding;
  void (*changed)(void *data);
  void *data;
};

const VkfScene *vkf_explorer_scene(const VkfExplorer *self) {
  return self->history->pdata[self->at];
}

VkfSize vkf_explorer_size(const VkfExplorer *self) {
  return self->size;
}

VkfExplorer *vkf_explorer_new(const VkfScene *scene, VkfSize size, void (*changed)(void *data), void *data) {
  VkfExplorer *self = g_new(VkfExplorer, 1);
  *self = (VkfExplorer){g_ptr_array_new_with_free_func((GDestroyNotify)vkf_scene_free), .size = size,
                        .changed = changed, .data = data};
  g_ptr_array_add(self->history, vkf_scene_copy(scene));
  vkf_view_fit(self->history->pdata[0], size);
  return self;
}

void vkf_explorer_free(VkfExplorer *self) {
  g_ptr_array_unref(self->history);
  g_free(self);
}

/* Takes `scene`. A NULL gesture is always a step of its own. */
static void commit(VkfExplorer *self, VkfScene *scene, const char *gesture) {
  vkf_view_fit(scene, self->size);
  gesture = g_intern_string(self->holding ? HELD : gesture);
  double longest_rest = g_strcmp0(gesture, TYPING) == 0 ? SAME_TYPING_SECONDS : SAME_GESTURE_SECONDS;
  gboolean continues = gesture && gesture == self->last_gesture &&
                       (self->holding || vkf_now() - self->last_time < longest_rest);
  g_ptr_array_set_size(self->history, (int)self->at + !continues);
  if (self->history->len == MOST_HISTORY)
    g_ptr_array_remove_index(self->history, 0);
  self->at = self->history->len;
  g_ptr_array_add(self->history, scene);
  self->last_gesture = gesture;
  self->last_time = vkf_now();
  self->changed(self->data);
}

void vkf_explorer_open(VkfExplorer *self, const VkfScene *scene) {
  commit(self, vkf_scene_copy(scene), NULL);
}

/* A copy to move: what was measured for the old view is to be measured again. */
static VkfScene *movable(const VkfExplorer *self) {
  VkfScene *scene = vkf_scene_copy(vkf_explorer_scene(self));
  vkf_scene_restore_automatic(scene);
  vkf_view_uncrop(scene);
  return scene;
}

void vkf_explorer_resize(VkfExplorer *self, VkfSize size) {
  /* The whole fractal stays whole in the new shape. */
  VkfScene *scene = self->history->pdata[self->at];
  g_autoptr(VkfScene) home = vkf_scene_copy(scene);
  vkf_scene_take(home, NULL, VKF_KEYS_VIEW);
  g_autoptr(VkfScene) new_home = vkf_scene_copy(home);
  vkf_view_fit(home, self->size);
  vkf_view_fit(new_home, size);
  if (!vkf_scene_changes(scene, home))
    vkf_scene_take(scene, new_home, VKF_KEYS_VIEW);
  self->size = size;
  self->changed(self->data);
}

void vkf_explorer_reframe(VkfExplorer *self, VkfWindow window, VkfSize size) {
  for (guint i = 0; i < self->history->len; i++)
    vkf_view_crop(self->history->pdata[i], self->size, window, size);
  self->size = size;
  self->changed(self->data);
}

gboolean vkf_explorer_set(VkfExplorer *self, const char *key, const char *text, GError **error) {
  const VkfScene *before = vkf_explorer_scene(self);
  g_autoptr(VkfScene) scene = vkf_scene_copy(before);
  const VkfSetting *row = vkf_settings_find(&vkf_scene_settings, key);
  if (row && row->groups & VKF_KEYS_VIEW)
    vkf_view_uncrop(scene);
  if (!vkf_scene_set(scene, key, text, error))
    return FALSE;
  if (scene->formula != before->formula) {
    int chosen = before->power == vkf_formula_usual_power(vkf_scene_formula(before)) ? 0 : before->power;
    scene->power = MAX(chosen, vkf_formula_usual_power(vkf_scene_formula(scene)));
    if (vkf_scene_formula(scene)->is_upside_down != vkf_scene_formula(before)->is_upside_down)
      scene->flip = vkf_scene_formula(scene)->is_upside_down;
  }
  VkfChanges changes = vkf_scene_changes(before, scene);
  if (changes & VKF_CHANGES_VALUES)
    vkf_scene_restore_automatic(scene);
  if (changes & VKF_CHANGES_HOME)
    vkf_scene_take(scene, NULL, VKF_KEYS_VIEW);
  if (changes & VKF_CHANGES_RANGE)
    vkf_scene_take(scene, NULL, VKF_KEYS_RANGE);
  commit(self, g_steal_pointer(&scene), key);
  return TRUE;
}

void vkf_explorer_set_gradient(VkfExplorer *self, const char *key, const char *name, const char *stops,
                               const char *gesture) {
  VkfScene *scene = vkf_scene_copy(vkf_explorer_scene(self));
  vkf_scene_set_gradient(scene, key, name, stops, NULL);
  commit(self, scene, gesture);
}

void vkf_explorer_begin_step(VkfExplorer *self) {
  self->holding = TRUE;
  self->last_gesture = NULL;
}

void vkf_explorer_end_step(VkfExplorer *self, gboolean keep) {
  self->holding = FALSE;
  if (keep || g_strcmp0(self->last_gesture, HELD) != 0)
    return;
  g_ptr_array_set_size(self->history, (int)self->at);
  vkf_explorer_travel(self, -1);
}

void vkf_explorer_edit_as_code(VkfExplorer *self) {
  VkfScene *scene = vkf_scene_copy(vkf_explorer_scene(self));
  vkf_scene_edit_as_code(scene);
  commit(self, scene, NULL);
}

gboolean vkf_explorer_type_code(VkfExplorer *self, const char *code, GError **error) {
  g_autoptr(VkfScene) scene = vkf_scene_copy(vkf_explorer_scene(self));
  if (!vkf_scene_set(scene, "code", code, error))
    return FALSE;
  if (vkf_scene_changes(vkf_explorer_scene(self), scene)) {
    vkf_scene_restore_automatic(scene);
    commit(self, g_steal_pointer(&scene), TYPING);
  }
  return TRUE;
}

static VkfPlace place_at(const VkfExplorer *self, const VkfScene *scene, double x, double y) {
  return vkf_view_place(scene, self->size, x * self->size.width, y * self->size.height);
}

void vkf_explorer_pan(VkfExplorer *self, double dx, double dy) {
  VkfScene *scene = movable(self);
  VkfPlace pitch = vkf_view_pixel_pitch(scene, self->size);
  vkf_view_move_to(scene, (VkfPlace){-dx * self->size.width * pitch.u, -dy * self->size.height * pitch.v});
  commit(self, scene, "pan");
}

void vkf_explorer_zoom(VkfExplorer *self, double x, double y, double factor) {
  VkfScene *scene = movable(self);
  vkf_view_zoom_at(scene, place_at(self, scene, x, y), scene->inversion ? 1 / factor : factor);
  commit(self, scene, factor > 1 ? "zoom in" : "zoom out");
}

void vkf_explorer_zoom_to_box(VkfExplorer *self, double x0, double y0, double x1, double y1) {
  VkfScene *scene = movable(self);
  vkf_view_move_to(scene, place_at(self, scene, (x0 + x1) / 2, (y0 + y1) / 2));
  vkf_view_zoom_at(scene, (VkfPlace){0, 0}, 1 / fmax(fabs(x1 - x0), fabs(y1 - y0)));
  commit(self, scene, NULL);
}

static double tidy_angle(double degrees) {
  return round(remainder(degrees, 360) * 1e6) / 1e6;
}

void vkf_explorer_turn(VkfExplorer *self, double degrees) {
  VkfScene *scene = movable(self);
  double turn = scene->flip ? degrees : -degrees;
  scene->rotation = tidy_angle(scene->rotation + turn);
  /* The stretch belongs to the fractal, so it turns with the picture. */
  if (scene->stretch != 1)
    scene->stretch_angle = tidy_angle(scene->stretch_angle - turn);
  commit(self, scene, "turn");
}

void vkf_explorer_go_home(VkfExplorer *self) {
  VkfScene *scene = movable(self);
  vkf_scene_take(scene, NULL, VKF_KEYS_VIEW);
  commit(self, scene, NULL);
}

VkfScene *vkf_explorer_julia_at(const VkfExplorer *self, double x, double y) {
  VkfScene *scene = movable(self);
  g_auto(VkfPoint) c;
  vkf_view_point(scene, place_at(self, scene, x, y), vkf_view_bits(scene), &c);
  g_autofree char *re = vkf_view_format_coordinate(scene, c.re);
  g_autofree char *im = vkf_view_format_coordinate(scene, c.im);
  vkf_scene_set(scene, "julia-re", re, NULL);
  vkf_scene_set(scene, "julia-im", im, NULL);
  scene->julia = TRUE;
  vkf_scene_take(scene, NULL, VKF_KEYS_VIEW);
  vkf_scene_take(scene, NULL, VKF_KEYS_RANGE);
  return scene;
}

void vkf_explorer_leave_julia(VkfExplorer *self) {
  VkfScene *scene = movable(self);
  scene->julia = FALSE;
  vkf_scene_take(scene, NULL, VKF_KEYS_VIEW);
  vkf_scene_set(scene, "re", scene->julia_re, NULL);
  vkf_scene_set(scene, "im", scene->julia_im, NULL);
  for (guint i = self->at; i-- > 0;) {
    const VkfScene *earlier = self->history->pdata[i];
    if (!(vkf_scene_changes(earlier, scene) & VKF_CHANGES_SET)) {
      vkf_scene_take(scene, earlier, VKF_KEYS_VIEW);
      break;
    }
  }
  commit(self, scene, NULL);
}

gboolean vkf_explorer_can_travel(const VkfExplorer *self, int places) {
  return (int)self->at + places >= 0 && (int)self->at + places < (int)self->history->len;
}

void vkf_explorer_travel(VkfExplorer *self, int places) {
  if (!vkf_explorer_can_travel(self, places))
    return;
  self->at = (guint)((int)self->at + places);
  self->last_gesture = NULL;
  self->changed(self->data);
}
