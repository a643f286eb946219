#include "layer/source-link.h"

#include "layer/stored.h"
#include "layer/target.h"

/* On the source. A tattoo alone would name some other layer once the linked one is in another image. */
#define MARK "vkfractal-lowpoly-source"

enum { FORMAT = 1 };

/* Where the layer's picture starts in the source, and both sizes at the time. */
enum { LEFT, TOP, WIDTH, HEIGHT, SOURCE_WIDTH, SOURCE_HEIGHT, FRAME_NUMBERS };

/* Copies of the source have its mark too; the tattoo tells it from them. */
static VkfItem find_source(VkfItem layer, const char *mark, guint64 tattoo) {
  g_autoptr(GArray) items = vkf_host_channels(gimp_item_get_image(layer));
  g_autoptr(GArray) layers = vkf_image_layers(gimp_item_get_image(layer));
  g_array_append_vals(items, layers->data, layers->len);
  VkfItem found = VKF_NONE;
  for (guint i = 0; i < items->len; i++) {
    VkfItem item = g_array_index(items, VkfItem, i);
    g_autofree char *own = vkf_item_recall_text(item, MARK);
    if (g_strcmp0(own, mark) == 0 && item != layer &&
        (found == VKF_NONE || (guint32)gimp_item_get_tattoo(item) == tattoo))
      found = item;
  }
  return found;
}

/* A layer that was only moved keeps its picture. After a crop or a scale it shows what lies under it. */
static VkfRect shown_part(VkfItem layer, VkfItem source, const int frame[FRAME_NUMBERS]) {
  VkfRect own = vkf_item_bounds(layer), whole = vkf_item_bounds(source);
  gboolean same_sizes = own.width == frame[WIDTH] && own.height == frame[HEIGHT] &&
                        whole.width == frame[SOURCE_WIDTH] && whole.height == frame[SOURCE_HEIGHT];
  gboolean overlaps = frame[LEFT] > -own.width && frame[LEFT] < whole.width && frame[TOP] > -own.height &&
                      frame[TOP] < whole.height;
  return same_sizes && overlaps ? (VkfRect){.x = whole.x + frame[LEFT],
                                            .y = whole.y + frame[TOP],
                                            .width = own.width,
                                            .height = own.height}
                                : own;
}

char *vkf_source_link_read(VkfSourceLink *self, const VkfKind *kind, VkfItem layer, GError **error) {
  *self = (VkfSourceLink){VKF_NONE, vkf_item_bounds(layer)};
  const char *name = kind->record_name;
  g_autofree char *text = vkf_item_recall_text(layer, name);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autofree char *settings =
      text && g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, NULL)
          ? g_key_file_get_string(file, name, "settings", NULL)
          : NULL;
  gboolean is_later = g_key_file_get_integer(file, name, "format", NULL) > FORMAT;
  if (is_later || !settings) {
    vkf_fail(error, VKF_ERROR_INPUT, "%s",
             is_later ? _("they are from a later release of vkfractal") : _("they are damaged"));
    return NULL;
  }
  g_autofree char *mark = g_key_file_get_string(file, name, "source", NULL);
  gsize count = 0;
  g_autofree int *frame = g_key_file_get_integer_list(file, name, "frame", &count, NULL);
  if (mark)
    self->source = find_source(layer, mark, g_key_file_get_uint64(file, name, "tattoo", NULL));
  if (self->source != VKF_NONE && frame && count == FRAME_NUMBERS)
    self->bounds = shown_part(layer, self->source, frame);
  return g_steal_pointer(&settings);
}

static void describe_source(const VkfSourceLink *self, GKeyFile *file, const char *name) {
  g_autofree char *mark = vkf_item_recall_text(self->source, MARK);
  if (!mark || !g_uuid_string_is_valid(mark)) {
    g_free(mark);
    mark = g_uuid_string_random();
    vkf_item_remember_text(self->source, MARK, mark);
  }
  VkfRect own = self->bounds, whole = vkf_item_bounds(self->source);
  int frame[FRAME_NUMBERS] = {own.x - whole.x, own.y - whole.y, own.width,
                              own.height,      whole.width,     whole.height};
  g_key_file_set_string(file, name, "source", mark);
  g_key_file_set_uint64(file, name, "tattoo", (guint32)gimp_item_get_tattoo(self->source));
  g_key_file_set_integer_list(file, name, "frame", frame, FRAME_NUMBERS);
}

void vkf_source_link_write(const VkfSourceLink *self, const VkfRecipe *recipe, VkfItem layer) {
  const char *name = recipe->kind->record_name;
  g_autofree char *settings = vkf_recipe_to_string(recipe);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, name, "format", FORMAT);
  g_key_file_set_string(file, name, "settings", settings);
  if (self->source != VKF_NONE && gimp_item_is_valid(self->source))
    describe_source(self, file, name);
  g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
  vkf_item_remember_text(layer, name, text);
  /* What took a picture's place is not that picture. */
  if (self->source == VKF_NONE)
    vkf_item_remember(layer, MARK, NULL);
}
