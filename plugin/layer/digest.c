#include "layer/digest.h"

#include "image/source.h"
#include "layer/stored.h"
#include "layer/target.h"

/* WIDTHxHEIGHT:MD5, and perhaps OLD_ALPHA. Any other text matches no layer, which errs on the safe side. */
#define SEAL "vkfractal-digest"
#define OLD_ALPHA " old-alpha"
#define EMPTY "empty"

/* It guards against accidents, not forgers, and MD5 is GLib's fastest. */
GChecksum *vkf_digest_start(void) {
  return g_checksum_new(G_CHECKSUM_MD5);
}

static char *digest_text(VkfSize size, const char *sum) {
  return g_strdup_printf("%dx%d:%s", size.width, size.height, sum);
}

char *vkf_digest_finish(GChecksum *checksum, VkfSize size) {
  return digest_text(size, g_checksum_get_string(checksum));
}

static gboolean are_zero(const guint8 *bytes, size_t count) {
  return bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0;
}

char *vkf_layer_digest(VkfItem layer) {
  gegl_init(NULL, NULL);
  g_autoptr(GChecksum) checksum = vkf_digest_start();
  if (!gimp_item_is_valid(layer))
    return NULL;
  VkfSize size = vkf_rect_size(vkf_item_bounds(layer));
  gboolean is_empty = gimp_drawable_has_alpha(layer);
  for (int y = 0, rows = vkf_source_rows(size); y < size.height; y += rows) {
    /* GIMP kills a plug-in that asks for the tiles of a layer which is gone. */
    if (!gimp_item_is_valid(layer))
      return NULL;
    /* A buffer for each strip: one that lived longer would keep the whole layer in this process. */
    g_autoptr(GObject) buffer = G_OBJECT(gimp_drawable_get_buffer(layer));
    GeglRectangle strip = {0, y, size.width, MIN(rows, size.height - y)};
    size_t count = (size_t)strip.width * (size_t)strip.height *
                   (size_t)babl_format_get_bytes_per_pixel(gegl_buffer_get_format(GEGL_BUFFER(buffer)));
    g_autofree guint8 *bytes = g_try_malloc(count);
    if (!bytes)
      return NULL;
    gegl_buffer_get(GEGL_BUFFER(buffer), &strip, 1, NULL, bytes, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    g_checksum_update(checksum, bytes, (gssize)count);
    is_empty = is_empty && are_zero(bytes, count);
  }
  return is_empty ? g_strdup(EMPTY) : vkf_digest_finish(checksum, size);
}

void vkf_layer_seal(VkfItem layer, const char *digest, gboolean old_alpha) {
  g_autofree char *seal = g_strconcat(digest, old_alpha ? OLD_ALPHA : NULL, NULL);
  vkf_item_remember_text(layer, SEAL, seal);
}

gboolean vkf_layer_is_sealed(VkfItem layer) {
  g_autofree char *seal = vkf_item_recall_text(layer, SEAL);
  g_autofree char *size = digest_text(vkf_rect_size(vkf_item_bounds(layer)), "");
  return seal && g_str_has_prefix(seal, size);
}

gboolean vkf_layer_is_as_rendered(VkfItem layer, const GPtrArray *rendered) {
  g_autofree char *digest = vkf_layer_digest(layer);
  if (!digest)
    return FALSE;
  g_autofree char *seal = vkf_item_recall_text(layer, SEAL);
  g_autofree char *with_old_alpha = g_strconcat(digest, OLD_ALPHA, NULL);
  gboolean matches = g_str_equal(digest, EMPTY) || g_strcmp0(seal, digest) == 0 ||
                     (gimp_layer_get_lock_alpha(layer) && g_strcmp0(seal, with_old_alpha) == 0);
  for (guint i = 0; rendered && i < rendered->len; i++)
    matches |= g_strcmp0(rendered->pdata[i], digest) == 0;
  return matches;
}
