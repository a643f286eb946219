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

static void free_follower(void *data) {
  Follower *self = data;
  vkf_previewer_free(self->previewer);
  vkf_preview_free(self->own);
  vkf_preview_free(self->rendered);
  vkf_recipe_free(self->recipe);
  vkf_recipe_free(self->asked);
  g_free(self);
}

/* Fails for a layer that OK will leave alone, or that lies out of sight. */
static gboolean take_stock(Follower *self, const VkfKind *kind, VkfItem original) {
  const VkfTarget *target = self->following->target;
  g_auto(VkfRecord) record;
  if (!vkf_record_read(&record, kind, original, NULL) || record.finding.painted ||
      !vkf_target_find_replaced(&(VkfTarget){0}, target->image, original, NULL) ||
      !vkf_rect_intersect(record.bounds, target->bounds, &self->bounds))
    return FALSE;
  kind->viewing->crop(record.recipe, vkf_rect_size(record.bounds),
                      vkf_rect_within(self->bounds, record.bounds), vkf_rect_size(self->bounds));
  self->recipe = g_steal_pointer(&record.recipe);
  return TRUE;
}

GPtrArray *vkf_followers_new(const VkfFollowing *following, const VkfKind *kind, VkfImage copy) {
  GPtrArray *followers = g_ptr_array_new_with_free_func(free_follower);
  const VkfTarget *target = following->target;
  g_autofree char *view = vkf_layer_view(target->layer);
  g_autoptr(GArray) layers = vkf_image_layers(target->image);
  for (guint i = 0; i < layers->len; i++) {
    VkfItem layer = g_array_index(layers, VkfItem, i);
    Follower follower = {following};
    if (!vkf_layer_follows(layer, target, view) || !gimp_item_get_visible(layer) ||
        !take_stock(&follower, kind, layer))
      continue;
    follower.layer = vkf_layer_in_duplicate(layer, copy);
    gimp_layer_add_alpha(follower.layer);
    g_ptr_array_add(followers, g_memdup2(&follower, sizeof follower));
  }
  return followers;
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
    vkf_drawable_read(self->layer, self->own->region, SURFACE_FORMAT,
                      cairo_image_surface_get_data(self->own->surface));
    cairo_surface_mark_dirty(self->own->surface);
  }
  if (!stays) {
    vkf_recipe_loosen(recipe, NULL);
    ask_for(self, recipe, size, device);
  }
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height);
  cairo_t *cr = cairo_create(surface);
  vkf_preview_paint(stays || !self->rendered ? self->own : self->rendered, cr, recipe, full_size, size);
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  vkf_drawable_write(self->layer, (VkfRect){.width = size.width, .height = size.height}, SURFACE_FORMAT,
                     cairo_image_surface_get_data(surface));
  gimp_drawable_update(self->layer, 0, 0, size.width, size.height);
  cairo_surface_destroy(surface);
}

void vkf_followers_show(const GPtrArray *followers, const VkfRecipe *leader, const char *device) {
  for (guint i = 0; i < followers->len; i++) {
    Follower *follower = followers->pdata[i];
    /* Scaling drops a layer that is left with no pixels. */
    if (gimp_item_is_valid(follower->layer))
      show(follower, leader, device);
  }
}
