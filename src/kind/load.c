#include "kind/load.h"

#include "base/memory.h"
#include "io/png-reader.h"
#include "io/tiff-reader.h"
#include "kind/gradients.h"
#include "kind/import/entries.h"
#include "kind/import/import.h"
#include "kind/recipe-file.h"

#include <errno.h>

typedef struct {
  const char *extension, *first_words;
  VkfImporter import;
  gboolean is_palette;
  VkfEntryKind entries;
} Format;

static const Format formats[] = {
    {NULL, "Fractal Explorer Plug-In", vkf_import_explorer},
    {".kfr", NULL, vkf_import_kf},
    {".toml", NULL, vkf_import_fraktaler},
    {".kfp", NULL, vkf_import_kf_palette, TRUE},
    {".map", NULL, vkf_import_map, TRUE},
    {".ggr", "GIMP Gradient", vkf_import_ggr, TRUE},
    {".gpl", "GIMP Palette", vkf_import_gpl, TRUE},
    {".ugr", NULL, vkf_import_ugr, TRUE, VKF_ENTRIES_GRADIENTS},
    {".par", NULL, vkf_import_par, FALSE, VKF_ENTRIES_PARAMETERS},
    {".frm", NULL, vkf_import_frm, FALSE, VKF_ENTRIES_FORMULAS},
};

static gboolean has_extension(const char *path, const char *extension) {
  return strrchr(path, '.') && g_ascii_strcasecmp(strrchr(path, '.'), extension) == 0;
}

/* NULL for our own scenes. */
static const Format *format_of(const char *path, const char *text) {
  text += strspn(text, " \t\r\n");
  for (const Format *format = formats; format < formats + G_N_ELEMENTS(formats); format++)
    if ((format->first_words && g_str_has_prefix(text, format->first_words)) ||
        (format->extension && has_extension(path, format->extension)))
      return format;
  return NULL;
}

gboolean vkf_file_is_palette(const char *path) {
  const Format *format = format_of(path, "");
  return format && format->is_palette;
}

gboolean vkf_file_has_entries(const char *path) {
  const Format *format = format_of(path, "");
  return format && format->entries != VKF_ENTRIES_NONE;
}

static const char *skip_byte_order_mark(const char *text) {
  return text + (g_str_has_prefix(text, VKF_BYTE_ORDER_MARK) ? strlen(VKF_BYTE_ORDER_MARK) : 0);
}

gboolean vkf_file_may_open(const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  return !strchr(name, '.') || has_extension(name, ".vkf") || has_extension(name, ".png") ||
         has_extension(name, ".tif") || has_extension(name, ".tiff") || format_of(name, "");
}

gboolean vkf_text_is_file(const char *text) {
  text = skip_byte_order_mark(text);
  return vkf_text_has_scene(text) || format_of("", text);
}

static char *list_extensions(gboolean of_palettes) {
  GString *list = g_string_new(NULL);
  for (const Format *format = formats; format < formats + G_N_ELEMENTS(formats); format++)
    if (format->extension && format->is_palette == of_palettes)
      g_string_append_printf(list, "%s%s", list->len ? ", " : "", format->extension);
  return g_string_free(list, FALSE);
}

static void refuse_kind(GError **error) {
  g_autofree char *fractals = list_extensions(FALSE);
  g_autofree char *palettes = list_extensions(TRUE);
  vkf_fail(
      error, VKF_ERROR_INPUT,
      _("this is not a kind of file that vkfractal opens. It opens its scenes (.vkf, or a PNG or a TIFF that "
        "holds one), Fractal Explorer's presets, other programs' fractals (%s) and palettes (%s)"),
      fractals, palettes);
}

static VkfScene *import(const Format *format, const char *name, const char *text, const VkfEntryFile *file,
                        const VkfScene *base, const VkfLoader *loader, GError **error) {
  g_autoptr(VkfScene) scene = base && format->is_palette ? vkf_scene_copy(base) : vkf_scene_new();
  g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
  if (!format->import(&(VkfImport){scene, name, loader->finder, warnings, file, loader->files}, text, error))
    return NULL;
  if (loader->warnings)
    g_ptr_array_extend_and_steal(loader->warnings, g_steal_pointer(&warnings));
  return g_steal_pointer(&scene);
}

VkfScene *vkf_entry_file_load(const VkfEntryFile *self, const VkfScene *base, const VkfLoader *loader,
                              GError **error) {
  const VkfEntry *entry = vkf_entries_find(self->entries, loader->entry, error);
  if (!entry)
    return NULL;
  VkfScene *scene = import(format_of(self->path, ""), entry->name, entry->body, self, base, loader, error);
  g_autofree char *shown = vkf_excerpt(entry->name);
  g_prefix_error(error, "%s: ", shown);
  return scene;
}

VkfScene *vkf_scene_load_text(const char *path, const char *text, const VkfScene *base,
                              const VkfLoader *loader, GError **error) {
  text = skip_byte_order_mark(text);
  const Format *format = format_of(path, text);
  if (!format && (vkf_text_has_scene(text) || has_extension(path, ".vkf")))
    return vkf_scene_from_text(text, strlen(text), error);
  if (!format) {
    refuse_kind(error);
    return NULL;
  }
  if (format->entries != VKF_ENTRIES_NONE) {
    g_auto(VkfEntryFile) file = {g_strdup(path)};
    return vkf_entries_split(&file, text, format->entries, error)
               ? vkf_entry_file_load(&file, base, loader, error)
               : NULL;
  }
  g_autofree char *name = g_filename_display_basename(path);
  return import(format, name, text, NULL, base, loader, error);
}

static char *read_text(FILE *file, const char *path, GError **error) {
  g_autofree char *text = VKF_ALLOCATE(char, VKF_MAX_FILE_BYTES + 2, _("the file"), error);
  if (!text)
    return NULL;
  size_t length = fread(text, 1, VKF_MAX_FILE_BYTES + 1, file);
  text[length] = '\0';
  if (ferror(file))
    vkf_fail(error, VKF_ERROR_INPUT, "%s", g_strerror(errno));
  else if (strlen(text) != length && !vkf_file_may_open(path))
    refuse_kind(error);
  else if (length > VKF_MAX_FILE_BYTES)
    vkf_fail(error, VKF_ERROR_INPUT, _("the file is larger than the limit of %d MB"),
             VKF_MAX_FILE_BYTES >> 20);
  else if (strlen(text) != length)
    vkf_fail(error, VKF_ERROR_INPUT, _("this is neither a PNG, a TIFF nor a text file in UTF-8"));
  else
    return g_steal_pointer(&text);
  return NULL;
}

static char *read_scene_text(FILE *file, const char *path, VkfPictureFile *picture, GError **error) {
  // NOLINTNEXTLINE(clang-analyzer-unix.Stream): read_text reports a read that failed here
  gboolean is_png = ungetc(getc(file), file) == VKF_PNG_FIRST_BYTE;
  if (!is_png && !(g_file_test(path, G_FILE_TEST_IS_REGULAR) && vkf_file_is_tiff(file)))
    return read_text(file, path, error);
  if ((is_png ? vkf_png_init : vkf_tiff_init)(picture, file, error) && !picture->scene_text)
    vkf_fail(error, VKF_ERROR_INPUT, _("this picture holds no vkfractal scene"));
  return g_strdup(picture->scene_text);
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
  FILE *file = vkf_input_open(path, error);
  if (!file)
    return NULL;
  VkfPictureFile picture = {0};
  g_autofree char *text = read_scene_text(file, path, &picture, error);
  (void)fclose(file);
  const char *format_path = picture.scene_text ? ".vkf" : path;
  if (loader->files)
    g_array_append_vals(loader->files, &(VkfLoadedFile){g_strdup(path), picture}, 1);
  else
    vkf_picture_file_clear(&picture);
  return text ? vkf_scene_load_text(format_path, text, base, loader, error) : NULL;
}

/* A palette or a picture that a scene file names lies beside that file. */
static void place_files(VkfScene *scene, const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  if (scene->trap_image && !scene->trap_pixels && !g_path_is_absolute(scene->trap_image)) {
    g_autofree char *name = scene->trap_image;
    scene->trap_image = g_build_filename(folder, name, NULL);
  }
  for (size_t i = 0; i < vkf_scene_settings.count; i++) {
    const char *key = vkf_scene_settings.rows[i].key;
    if (!vkf_gradient_stops_row(key) || vkf_scene_gradient_stops(scene, key))
      continue;
    const char *name = vkf_scene_gradient_name(scene, key);
    if (name && vkf_file_is_palette(name) && !g_path_is_absolute(name)) {
      g_autofree char *beside = g_build_filename(folder, name, NULL);
      vkf_scene_set(scene, key, beside, NULL);
    }
  }
}

VkfScene *vkf_scene_load(const char *path, const VkfScene *base, const VkfLoader *loader, GError **error) {
  VkfScene *scene = load(path, base, loader, error);
  if (scene)
    place_files(scene, path);
  else
    vkf_blame_file(error, path);
  return scene;
}

gboolean vkf_entry_file_init(VkfEntryFile *self, const char *path, GError **error) {
  *self = (VkfEntryFile){g_strdup(path)};
  FILE *file = vkf_file_has_entries(path) ? vkf_input_open(path, error) : NULL;
  if (file) {
    g_autofree char *text = read_text(file, path, error);
    (void)fclose(file);
    if (text)
      vkf_entries_split(self, skip_byte_order_mark(text), format_of(path, "")->entries, error);
  } else if (!vkf_file_has_entries(path)) {
    vkf_fail(error, VKF_ERROR_INPUT, _("this kind of file has no entries"));
  }
  return self->entries || vkf_blame_file(error, path);
}

void vkf_entry_file_clear(VkfEntryFile *self) {
  g_clear_pointer(&self->path, g_free);
  g_clear_pointer(&self->entries, g_ptr_array_unref);
  g_clear_pointer(&self->formulas, g_ptr_array_unref);
}

const char *vkf_entry_file_name(const VkfEntryFile *self, guint index) {
  return index < self->entries->len ? ((const VkfEntry *)self->entries->pdata[index])->name : NULL;
}
