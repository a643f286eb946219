#include "explore/stop-editor.h"

#include "kind/gradients.h"

#include <math.h>

enum { CHOSEN_HANDLES = 12 };

/* Between chosen handles, so that each can be grabbed. */
#define HANDLE_ROOM 0.04
/* Between handles with stops between them, so that those can be spread out again. */
#define LEAST_GAP 0.002
/* In OKLab. */
#define FAINTEST_TURN 0.004

/* Its color is not clipped, so that a change can be taken back. */
typedef struct {
  VkfGradientStop stop;
  gboolean is_handle;
} Stop;

struct VkfStopEditor {
  VkfExplorer *explorer;
  const char *key;
  char *text;     /* of the recipe's gradient, for which the rest holds */
  char *spelling; /* of the same, as we write it */
  gboolean is_new;
  VkfGradient *gradient;
  GArray *stops; /* of Stop. Unless all are handles, the first and the last are */
  int selected;  /* among the stops */
};

VkfStopEditor *vkf_stop_editor_new(VkfExplorer *explorer, const char *key) {
  VkfStopEditor *self = g_new(VkfStopEditor, 1);
  *self = (VkfStopEditor){explorer, key, .stops = g_array_new(FALSE, FALSE, sizeof(Stop))};
  return self;
}

void vkf_stop_editor_free(VkfStopEditor *self) {
  g_free(self->text);
  g_free(self->spelling);
  g_clear_pointer(&self->gradient, vkf_gradient_free);
  g_array_unref(self->stops);
  g_free(self);
}

static Stop *stop_at(const VkfStopEditor *self, int index) {
  return &g_array_index(self->stops, Stop, index);
}

static double position_of(const VkfStopEditor *self, int index) {
  return stop_at(self, index)->stop.position;
}

static int last_stop(const VkfStopEditor *self) {
  return (int)self->stops->len - 1;
}

/* The next handle on that side, -1 or 1, or `index` if there is none. */
static int neighbor(const VkfStopEditor *self, int index, int side) {
  for (int at = index + side; at >= 0 && at <= last_stop(self); at += side)
    if (stop_at(self, at)->is_handle)
      return at;
  return index;
}

/* How far stop `index` lies on the way from one stop to another. */
static double share_of_way(const VkfStopEditor *self, int index, int from, int to) {
  double way = position_of(self, to) - position_of(self, from);
  return way != 0 ? (position_of(self, index) - position_of(self, from)) / way : 1;
}

/* The stop that differs most from a blend of the handles around it, or -1. */
static int sharpest_turn(const VkfStopEditor *self, const VkfOklab *colors) {
  int sharpest = -1;
  double largest = FAINTEST_TURN;
  for (int left = 0, right = 0; (right = neighbor(self, left, 1)) > left; left = right)
    for (int at = left + 1; at < right; at++) {
      double t = share_of_way(self, at, left, right), position = position_of(self, at);
      VkfOklab blend;
      for (int i = 0; i < 4; i++)
        blend.laba[i] = (1 - t) * colors[left].laba[i] + t * colors[right].laba[i];
      double turn = vkf_oklab_distance(blend, colors[at]);
      if (turn > largest &&
          fmin(position - position_of(self, left), position_of(self, right) - position) >= HANDLE_ROOM) {
        largest = turn;
        sharpest = at;
      }
    }
  return sharpest;
}

static void choose_handles(VkfStopEditor *self) {
  g_autofree VkfOklab *colors = g_new0(VkfOklab, self->stops->len);
  for (int at = 0; at <= last_stop(self); at++) {
    colors[at] = vkf_oklab_from_color(stop_at(self, at)->stop.color);
    stop_at(self, at)->is_handle = at == 0 || at == last_stop(self);
  }
  for (int count = 2, next = 0; count < CHOSEN_HANDLES && (next = sharpest_turn(self, colors)) >= 0; count++)
    stop_at(self, next)->is_handle = TRUE;
}

/* Takes `text`. */
static void keep_text(VkfStopEditor *self, char *text) {
  g_free(self->text);
  self->text = text;
  self->is_new = TRUE;
  g_clear_pointer(&self->gradient, vkf_gradient_free);
  self->gradient = vkf_gradient_parse(text, NULL);
}

static void start_over(VkfStopEditor *self, const char *text) {
  int selected = self->text ? vkf_stop_editor_selected(self) : 0;
  keep_text(self, g_strdup(text));
  g_free(self->spelling);
  self->spelling = vkf_gradient_text(self->gradient->stops, self->gradient->count, self->gradient->blend);
  g_array_set_size(self->stops, (guint)self->gradient->count);
  for (int at = 0; at <= last_stop(self); at++)
    *stop_at(self, at) = (Stop){self->gradient->stops[at], TRUE};
  if (self->stops->len > VKF_MOST_PLAIN_STOPS)
    choose_handles(self);
  vkf_stop_editor_select(self, MIN(selected, vkf_stop_editor_count(self) - 1));
}

gboolean vkf_stop_editor_follow(VkfStopEditor *self) {
  const char *text = vkf_recipe_gradient_stops(vkf_explorer_recipe(self->explorer), self->key);
  if (g_strcmp0(text, self->text) != 0)
    start_over(self, text);
  gboolean is_new = self->is_new;
  self->is_new = FALSE;
  return is_new;
}

const VkfGradient *vkf_stop_editor_gradient(const VkfStopEditor *self) {
  return self->gradient;
}

static int handles_before(const VkfStopEditor *self, int index) {
  int count = 0;
  for (int at = 0; at < index; at++)
    count += stop_at(self, at)->is_handle;
  return count;
}

int vkf_stop_editor_count(const VkfStopEditor *self) {
  return handles_before(self, last_stop(self) + 1);
}

int vkf_stop_editor_selected(const VkfStopEditor *self) {
  return handles_before(self, self->selected);
}

static int index_of(const VkfStopEditor *self, int handle) {
  int index = 0;
  while (handle-- > 0)
    index = neighbor(self, index, 1);
  return index;
}

VkfGradientStop vkf_stop_editor_handle(const VkfStopEditor *self, int handle) {
  return self->gradient->stops[index_of(self, handle)];
}

/* Of handles in one place it is the selected one, which is drawn on top. */
int vkf_stop_editor_find(const VkfStopEditor *self, double position, double reach) {
  int nearest = self->selected;
  for (int at = 0; at <= last_stop(self); at++)
    if (stop_at(self, at)->is_handle &&
        fabs(position_of(self, at) - position) < fabs(position_of(self, nearest) - position))
      nearest = at;
  return fabs(position_of(self, nearest) - position) <= reach ? handles_before(self, nearest) : -1;
}

void vkf_stop_editor_select(VkfStopEditor *self, int handle) {
  int count = vkf_stop_editor_count(self);
  self->selected = index_of(self, (handle + count) % MAX(count, 1));
}

/* Editing */

static void commit(VkfStopEditor *self, VkfBlend blend, const char *action) {
  g_autofree VkfGradientStop *stops = g_new(VkfGradientStop, self->stops->len);
  for (int at = 0; at <= last_stop(self); at++)
    stops[at] = stop_at(self, at)->stop;
  g_autofree char *text = vkf_gradient_text(stops, self->stops->len, blend);
  if (g_str_equal(text, self->spelling))
    return;
  g_free(self->spelling);
  self->spelling = g_strdup(text);
  keep_text(self, g_strdup(text));
  g_autofree char *gesture =
      action ? g_strdup_printf("%s %s %d", self->key, action, vkf_stop_editor_selected(self)) : NULL;
  vkf_explorer_set_gradient(self->explorer, self->key, VKF_CUSTOM_GRADIENT, text, gesture);
}

static double tidy(double position) {
  return round(1000 * CLAMP(position, 0, 1)) / 1000;
}

static gboolean all_are_handles(const VkfStopEditor *self) {
  return vkf_stop_editor_count(self) == (int)self->stops->len;
}

static void insert_selected(VkfStopEditor *self, VkfGradientStop stop) {
  self->selected = 0;
  while (self->selected <= last_stop(self) && position_of(self, self->selected) <= stop.position)
    self->selected++;
  g_array_insert_vals(self->stops, (guint)self->selected, &(Stop){stop, TRUE}, 1);
}

void vkf_stop_editor_add(VkfStopEditor *self, double position) {
  if (self->stops->len == VKF_MAX_GRADIENT_STOPS)
    return;
  position = tidy(position);
  insert_selected(self, (VkfGradientStop){position, vkf_color_round(vkf_gradient_at(
                                                        self->gradient, MIN(position, VKF_GRADIENT_END)))});
  commit(self, self->gradient->blend, NULL);
}

void vkf_stop_editor_add_next(VkfStopEditor *self) {
  int next = neighbor(self, self->selected, 1);
  double end = next > self->selected ? position_of(self, next) : position_of(self, 0) + 1;
  vkf_stop_editor_add(self, fmod((position_of(self, self->selected) + end) / 2, 1));
}

static void stretch_to(VkfStopEditor *self, double position) {
  int handle = self->selected, left = neighbor(self, handle, -1), right = neighbor(self, handle, 1);
  double low = left < handle ? position_of(self, left) + LEAST_GAP : 0;
  double high = right > handle ? position_of(self, right) - LEAST_GAP : 1;
  if (low > high)
    return;
  position = CLAMP(position, low, high);
  for (int at = left + 1; at < right; at++) {
    int fixed = at < handle ? left : right;
    if (at != handle)
      stop_at(self, at)->stop.position = position_of(self, fixed) + share_of_way(self, at, fixed, handle) *
                                                                        (position - position_of(self, fixed));
  }
  stop_at(self, handle)->stop.position = position;
  /* Rounding must not put a stop before the one on its left. */
  for (int at = left + 1; at <= right; at++)
    stop_at(self, at)->stop.position =
        CLAMP(position_of(self, at), position_of(self, at - 1), position_of(self, right));
}

void vkf_stop_editor_move(VkfStopEditor *self, double position) {
  position = tidy(position);
  if (all_are_handles(self)) {
    stop_at(self, self->selected)->stop.position = position;
    for (int side = -1; side <= 1; side += 2)
      for (int next = 0;
           side * (position - position_of(self, next = neighbor(self, self->selected, side))) > 0;
           self->selected = next) {
        Stop passed = *stop_at(self, next);
        *stop_at(self, next) = *stop_at(self, self->selected);
        *stop_at(self, self->selected) = passed;
      }
  } else {
    stretch_to(self, position);
  }
  commit(self, self->gradient->blend, "move");
}

void vkf_stop_editor_set_color(VkfStopEditor *self, VkfColor color) {
  int handle = self->selected, left = neighbor(self, handle, -1), right = neighbor(self, handle, 1);
  VkfColor before = stop_at(self, handle)->stop.color;
  for (int at = left + 1; at < right; at++)
    for (int i = 0; i < 4; i++)
      stop_at(self, at)->stop.color.rgba[i] +=
          share_of_way(self, at, at < handle ? left : right, handle) * (color.rgba[i] - before.rgba[i]);
  stop_at(self, handle)->stop.color = color;
  commit(self, self->gradient->blend, "color");
}

void vkf_stop_editor_delete(VkfStopEditor *self) {
  int handle = self->selected, left = neighbor(self, handle, -1), right = neighbor(self, handle, 1);
  if (left == right)
    return;
  int first = MIN(left + 1, handle), last = MAX(right - 1, handle);
  g_array_remove_range(self->stops, (guint)first, (guint)(last - first + 1));
  self->selected = MIN(first, last_stop(self));
  commit(self, self->gradient->blend, NULL);
}

void vkf_stop_editor_simplify(VkfStopEditor *self) {
  self->selected = vkf_stop_editor_selected(self);
  int kept = 0;
  for (int at = 0; at <= last_stop(self); at++)
    if (stop_at(self, at)->is_handle)
      *stop_at(self, kept++) =
          (Stop){{tidy(position_of(self, at)), vkf_color_round(stop_at(self, at)->stop.color)}, TRUE};
  g_array_set_size(self->stops, (guint)kept);
  commit(self, self->gradient->blend, NULL);
}

void vkf_stop_editor_set_blend(VkfStopEditor *self, VkfBlend blend) {
  commit(self, blend, NULL);
}
