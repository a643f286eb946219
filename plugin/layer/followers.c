#include "layer/followers.h"

#include "explore/previewer.h"
#include "layer/record.h"

#define SURFACE_FORMAT babl_format("cairo-ARGB32")

typedef struct {
  const VkfFollowing *following;
  VkfItem layer;        /* in the copy */
  VkfRect bounds;       /* of what the copy has of it, on the image's canvas */
  VkfRecipe *recipe;    /* of that part */
  VkfPreview *own;      /* its pixels as they were; NULL until it first moves */
  VkfPreview *rendered; /* the latest of another view, or NULL */
  VkfRecipe *asked;     /* of the previewer */
  VkfPreviewer *previewer;
} Follower;

struct VkfFollowers {
  VkfFollowing following;
  GPtrArray *all;
};

static void free_follower(void *data) {
  Follower *self = data;
  vkf_previewer_free(self->previewer);
  vkf_preview_free(self->own);
  vkf_preview_free(self->rendered);
  vkf_recipe_free(self->recipe);
  vkf_recipe_free(self->asked);
  g_free(self);
}

static void read_pixels(VkfItem layer, cairo_surface_t *surface) {
  GeglBuffer *buffer = gimp_drawable_get_buffer(layer);
  gegl_buffer_get(buffer, NULL, 1, SURFACE_FORMAT, cairo_image_surface_get_data(surface), GEGL_AUTO_ROWSTRIDE,
                  GEGL_ABYSS_NONE);
  g_object_unref(buffer);
  cairo_surface_mark_dirty(surface);
}

static void write_pixels(VkfItem layer, cairo_surface_t *surface, VkfSize size) {
  cairo_surface_flush(surface);
  GeglBuffer *buffer = gimp_drawable_get_buffer(layer);
  gegl_buffer_set(buffer, GEGL_RECTANGLE(0, 0, size.width, size.height), 0, SURFACE_FORMAT,
                  cairo_image_surface_get_data(surface), GEGL_AUTO_ROWSTRIDE);
  g_object_unref(buffer);
  gimp_drawable_update(layer, 0, 0, size.width, size.height);
}

/* Fails for a layer that OK will leave alone, or that lies out of sight. */
static gboolean take_stock(Follower *self, VkfItem original) {
  const VkfTarget *target = self->following->target;
  const VkfKind *kind = self->following->kind;
  g_auto(VkfRecord) record;
  if (!vkf_record_read(&record, kind, original, NULL) || record.finding.painted ||
      !vkf_target_find(&(VkfTarget){0}, target->image, original, TRUE, NULL))
    return FALSE;
  GeglRectangle common;
  VkfRect own = record.bounds, seen = target->bounds;
  if (!gegl_rectangle_intersect(&common, GEGL_RECTANGLE(own.x, own.y, own.width, own.height),
                                GEGL_RECTANGLE(seen.x, seen.y, seen.width, seen.height)))
    return FALSE;
  self->bounds = (VkfRect){.x = common.x, .y = common.y, .width = common.width, .height = common.height};
  VkfSize size = vkf_rect_size(self->bounds);
  kind->viewing->crop(record.recipe, vkf_rect_size(own), vkf_rect_within(self->bounds, own), size);
  self->recipe = g_steal_pointer(&record.recipe);
  return TRUE;
}

VkfFollowers *vkf_followers_new(VkfFollowing following) {
  VkfFollowers *self = g_new(VkfFollowers, 1);
  *self = (VkfFollowers){following, g_ptr_array_new_with_free_func(free_follower)};
  const VkfTarget *target = following.target;
  g_autofree char *view = vkf_layer_view(target->layer);
  g_autoptr(GArray) layers = vkf_image_layers(target->image);
  for (guint i = 0; i < layers->len; i++) {
    VkfItem layer = g_array_index(layers, VkfItem, i);
    g_autofree char *own_view = vkf_layer_view(layer);
    gboolean is_tied = layer == target->layer ? !target->replace : view && g_strcmp0(view, own_view) == 0;
    Follower follower = {&self->following};
    if (!is_tied || !gimp_item_get_visible(layer) || !take_stock(&follower, layer))
      continue;
    follower.layer = vkf_layer_in_duplicate(layer, following.copy);
    gimp_layer_add_alpha(follower.layer);
    g_ptr_array_add(self->all, g_memdup2(&follower, sizeof follower));
  }
  return self;
}

void vkf_followers_free(VkfFollowers *self) {
  if (self)
    g_ptr_array_unref(self->all);
  g_free(self);
}

static void on_preview(VkfPreviewEvent *event, void *data) {
  Follower *self = data;
  if (!event->preview)
    return;
  vkf_preview_free(self->rendered);
  self->rendered = g_steal_pointer(&event->preview);
  self->following->rendered(self->following->data);
}

static void ask_for(Follower *self, const VkfRecipe *recipe, VkfSize size, const char *device) {
  if (self->asked && !vkf_recipes_differ(self->asked, recipe))
    return;
  vkf_recipe_free(self->asked);
  self->asked = vkf_recipe_copy(recipe);
  if (!self->previewer)
    self->previewer = vkf_previewer_new(recipe->kind, self->following->devices, on_preview, self);
  VkfPreviewJob job = {
      .recipe = recipe, .full_size = vkf_rect_size(self->bounds), .size = size, .one_pass = TRUE};
  vkf_previewer_request(self->previewer, &(VkfPreviewRequest){job, device});
}

static void show(Follower *self, const VkfRecipe *leader, const char *device) {
  VkfSize full_size = vkf_rect_size(self->bounds), size = vkf_rect_size(vkf_item_bounds(self->layer));
  g_autoptr(VkfRecipe) recipe = vkf_recipe_copy(self->recipe);
  vkf_recipe_share_view(recipe, self->bounds, leader, self->following->target->bounds);
  gboolean stays = recipe->kind->viewing->shows_same(self->recipe, recipe, full_size);
  if (stays && !self->own)
    return;
  if (!self->own) {
    self->own = vkf_preview_new(self->recipe, full_size, size, (VkfRect){0});
    read_pixels(self->layer, self->own->surface);
  }
  if (!stays) {
    vkf_recipe_loosen(recipe, NULL);
    ask_for(self, recipe, size, device);
  }
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height);
  cairo_t *cr = cairo_create(surface);
  vkf_preview_paint(stays || !self->rendered ? self->own : self->rendered, cr, recipe, full_size, size);
  cairo_destroy(cr);
  write_pixels(self->layer, surface, size);
  cairo_surface_destroy(surface);
}

void vkf_followers_show(VkfFollowers *self, const VkfRecipe *leader, const char *device) {
  for (guint i = 0; i < self->all->len; i++) {
    Follower *follower = self->all->pdata[i];
    /* Scaling drops a layer that is left with no pixels. */
    if (gimp_item_is_valid(follower->layer))
      show(follower, leader, device);
  }
}
