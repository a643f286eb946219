#include "io/load.h"

#include "base/memory.h"
#include "io/import/import.h"
#include "io/png-reader.h"
#include "io/scene-file.h"

#include <errno.h>

typedef struct {
  const char *extension, *first_words;
  VkfImporter import;
  gboolean is_palette;
} Format;

static const Format formats[] = {
    {NULL, "Fractal Explorer Plug-In", vkf_import_explorer},
    {".kfr", NULL, vkf_import_kf},
    {".toml", NULL, vkf_import_fraktaler},
    {".kfp", NULL, vkf_import_kf_palette, TRUE},
    {".map", NULL, vkf_import_map, TRUE},
    {".ggr", "GIMP Gradient", vkf_import_ggr, TRUE},
};

/* NULL for our own scenes. */
static const Format *format_of(const char *path, const char *text) {
  const char *extension = strrchr(path, '.');
  text += strspn(text, " \t\r\n");
  for (const Format *format = formats; format < formats + G_N_ELEMENTS(formats); format++)
    if ((format->first_words && g_str_has_prefix(text, format->first_words)) ||
        (format->extension && extension && g_ascii_strcasecmp(extension, format->extension) == 0))
      return format;
  return NULL;
}

static gboolean names_palette(const char *name) {
  const Format *format = format_of(name, "");
  return format && format->is_palette;
}

VkfScene *vkf_scene_load_text(const char *path, const char *text, const VkfScene *base,
                              const VkfLoader *loader, GError **error) {
  text += g_str_has_prefix(text, VKF_BYTE_ORDER_MARK) ? strlen(VKF_BYTE_ORDER_MARK) : 0;
  const Format *format = format_of(path, text);
  if (!format)
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): only GLib's macro supposes a null text
    return vkf_scene_from_text(text, strlen(text), error);
  g_autoptr(VkfScene) scene = base && format->is_palette ? vkf_scene_copy(base) : vkf_scene_new();
  g_autofree char *name = g_filename_display_basename(path);
  g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
  if (!format->import(&(VkfImport){scene, name, loader->finder, warnings}, text, error))
    return NULL;
  if (loader->warnings)
    g_ptr_array_extend_and_steal(loader->warnings, g_steal_pointer(&warnings));
  return g_steal_pointer(&scene);
}

static char *read_text(FILE *file, GError **error) {
  g_autofree char *text = VKF_ALLOCATE(char, VKF_MAX_FILE_BYTES + 2, _("the file"), error);
  if (!text)
    return NULL;
  size_t length = fread(text, 1, VKF_MAX_FILE_BYTES + 1, file);
  text[length] = '\0';
  if (ferror(file))
    vkf_fail(error, VKF_ERROR_INPUT, "%s", g_strerror(errno));
  else if (length > VKF_MAX_FILE_BYTES)
    vkf_fail(error, VKF_ERROR_INPUT, _("the file is larger than the limit of %d MB"),
             VKF_MAX_FILE_BYTES >> 20);
  else if (strlen(text) != length)
    vkf_fail(error, VKF_ERROR_INPUT, _("this is neither a PNG nor a text file in UTF-8"));
  else
    return g_steal_pointer(&text);
  return NULL;
}

static char *read_png_text(FILE *file, GError **error) {
  g_auto(VkfPng) png;
  if (vkf_png_init(&png, file, error) && !png.scene_text)
    vkf_fail(error, VKF_ERROR_INPUT, _("this PNG holds no vkfractal scene"));
  return g_steal_pointer(&png.scene_text);
}

FILE *vkf_input_open(const char *path, GError **error) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    vkf_fail(error, VKF_ERROR_INPUT, "%s", g_strerror(errno));
  return file;
}

gboolean vkf_blame_file(GError **error, const char *path) {
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, "%s: ", name);
  return FALSE;
}

static VkfScene *load(const char *path, const VkfScene *base, const VkfLoader *loader, GError **error) {
  const int png_first_byte = 0x89;
  FILE *file = vkf_input_open(path, error);
  if (!file)
    return NULL;
  // NOLINTNEXTLINE(clang-analyzer-unix.Stream): read_text reports a read that failed here
  gboolean is_png = ungetc(getc(file), file) == png_first_byte;
  g_autofree char *text = is_png ? read_png_text(file, error) : read_text(file, error);
  (void)fclose(file);
  if (loader->files)
    g_array_append_vals(loader->files, &(VkfLoadedFile){g_strdup(path), is_png}, 1);
  return text ? vkf_scene_load_text(is_png ? "" : path, text, base, loader, error) : NULL;
}

VkfScene *vkf_scene_load(const char *path, const VkfScene *base, const VkfLoader *loader, GError **error) {
  VkfScene *scene = load(path, base, loader, error);
  if (!scene) {
    vkf_blame_file(error, path);
  } else if (!scene->gradient_stops && names_palette(scene->gradient) &&
             !g_path_is_absolute(scene->gradient)) {
    /* A palette that a scene file names lies beside that file. */
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *beside = g_build_filename(folder, scene->gradient, NULL);
    vkf_scene_set(scene, "gradient", beside, NULL);
  }
  return scene;
}

gboolean vkf_scene_load_gradient(VkfScene *scene, const VkfLoader *loader, GError **error) {
  if (scene->gradient_stops || !names_palette(scene->gradient))
    return vkf_scene_find_gradient(scene, loader->finder, error);
  g_autoptr(VkfScene) palette = vkf_scene_load(scene->gradient, NULL, loader, error);
  return palette && vkf_scene_find_gradient(palette, NULL, error) &&
         vkf_scene_set(scene, "gradient", palette->gradient, error) &&
         vkf_scene_set(scene, "gradient-stops", palette->gradient_stops, error);
}
