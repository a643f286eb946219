#include "cli/options.h"

#include "base/system.h"
#include "cli/frames.h"
#include "cli/geometry.h"
#include "movie/video.h"

static void add_entries(GArray *all, const GOptionEntry *entries, void *base) {
  for (; entries && entries->long_name; entries++) {
    GOptionEntry entry = *entries;
    entry.arg_data = base ? (char *)base + GPOINTER_TO_SIZE(entry.arg_data) : entry.arg_data;
    g_array_append_val(all, entry);
  }
}

static GArray *list_options(VkfCommand *self) {
  const VkfCommandRole *role = self->role;
  gboolean has_source = role->kind->needs_source;
  const GOptionEntry of_pictures[] = {
      VKF_OPTION("output", FILENAME, &self->picture.path, role->about_output, "OUT"),
      VKF_OPTION("size", FILENAME, &self->size,
                 has_source ? N_("Draw it at this size; Wx or xH keeps the shape (as IN)")
                            : N_("The image's size (as a picture in FILE, or 1920x1080)"),
                 "WxH"),
      VKF_OPTION("depth", INT, &self->depth,
                 has_source
                     ? N_("Bits a channel: 8, 16, or 32 for float (as IN)")
                     : N_("Bits a channel: 8, 16, or 32 for float (as a picture in FILE, or 8; TIFF 32)"),
                 "BITS"),
      G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry of_files[] = {
      VKF_OPTION("region", FILENAME, &self->region, N_("Render only this part of the image"), "WxH+X+Y"),
      VKF_OPTION("print-scene", NONE, &self->print_scene, N_("Print the full scene file"), NULL),
      VKF_OPTION("list-entries", NONE, &self->list_entries,
                 N_("Print the names of the entries in FILE, a .par, .frm or .ugr"), NULL),
      G_OPTION_ENTRY_NULL,
  };
  g_autofree GOptionEntry *of_movies = vkf_movie_options_entries(&self->movie);
  GArray *all = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
  add_entries(all, of_pictures, NULL);
  g_array_index(all, GOptionEntry, 0).short_name = 'o';
  add_entries(all, role->kind->filing ? of_files : NULL, NULL);
  for (int i = 0; i < VKF_MOST_EXPORTS; i++)
    add_entries(all, (GOptionEntry[]){role->exports[i].option, G_OPTION_ENTRY_NULL}, &self->export_paths[i]);
  add_entries(all, role->options, self);
  add_entries(all, role->kind->filming ? of_movies : NULL, NULL);
  return all;
}

/* -o may ask for something else than a picture. */
static void sort_output(VkfCommand *self) {
  g_autofree char *name = g_ascii_strdown(self->picture.path ? self->picture.path : "", -1);
  if (self->role->kind->filming && vkf_path_is_video(name))
    self->video = (char *)g_steal_pointer(&self->picture.path);
  for (int i = 0; i < VKF_MOST_EXPORTS; i++)
    if (self->role->exports[i].extension && g_str_has_suffix(name, self->role->exports[i].extension))
      self->export_paths[i] = (char *)g_steal_pointer(&self->picture.path);
}

static gboolean is_pattern(const char *path, GError **error) {
  g_autofree char *first = path ? vkf_frame_path(path, 0, error) : NULL;
  return first || !path;
}

static gboolean check_movie(VkfCommand *self, GError **error) {
  VkfMovieOptions *movie = &self->movie;
  if (!vkf_movie_options_check(movie, self->role->kind, self->video != NULL, error))
    return FALSE;
  if (movie->to && self->print_scene)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--print-scene prints one scene, and a movie with --to has two"));
  if (self->video && self->depth && self->depth != 8)
    return vkf_fail(error, VKF_ERROR_INPUT, _("--depth %d: a video has 8 bits a channel"), self->depth);
  for (int i = 0; movie->motion.frames && i <= VKF_MOST_EXPORTS; i++)
    if (!is_pattern(i ? self->export_paths[i - 1] : self->picture.path, error))
      return FALSE;
  return TRUE;
}

static gboolean list_entries(VkfCommand *self, GError **error) {
  const char *path = vkf_common_file(&self->common);
  if (!path)
    return vkf_fail(error, VKF_ERROR_INPUT, _("--list-entries needs a FILE"));
  g_auto(VkfEntryFile) file;
  if (!vkf_entry_file_init(&file, self->role->kind, path, error))
    return FALSE;
  for (guint i = 0; vkf_entry_file_name(&file, i); i++)
    puts(vkf_entry_file_name(&file, i));
  return TRUE;
}

static gboolean answer(VkfCommand *self, GError **error) {
  return vkf_common_answer(&self->common, error);
}

/* FILE is the source, or else what the words change. */
static gboolean apply_words(VkfCommand *self, GError **error) {
  VkfWordSink sink = vkf_request_sink(&self->request);
  const char *file = vkf_common_file(&self->common);
  return (!file || self->role->kind->needs_source || sink.set("load", file, sink.data, error)) &&
         vkf_common_apply(&self->common, sink, error);
}

static gboolean open_source(VkfCommand *self, GError **error) {
  const char *file = vkf_common_file(&self->common);
  if (!file || !self->role->kind->needs_source)
    return TRUE;
  g_array_append_vals(self->request.loader.files, &(VkfLoadedFile){g_strdup(file)}, 1);
  if (!vkf_picture_init(&self->input, file, error))
    return FALSE;
  self->job.source = &self->input.source;
  return TRUE;
}

/* The picture keeps the source's color space where its format can say so. The settings' colors are in sRGB.
 */
static void choose_color_space(VkfCommand *self) {
  const VkfSettingTable *table = self->role->kind->settings;
  gboolean holds_profile = self->job.source && self->picture.path && self->picture.format != VKF_IMAGE_PPM;
  self->picture.profile = holds_profile ? self->input.conversion.profile : NULL;
  self->job.wants_srgb = !self->picture.profile;
  for (const VkfSetting *row = table->rows; self->picture.profile && row < table->rows + table->count; row++)
    if (row->type == VKF_SETTING_COLOR) {
      VkfColor *color = &VKF_SETTING_MEMBER(VkfColor, row, self->request.recipe);
      *color = vkf_conversion_from_srgb(&self->input.conversion, *color);
    }
}

static gboolean describe_picture(VkfCommand *self, GError **error) {
  int input_depth = vkf_geometry_follow_input(self);
  if (!vkf_geometry_parse(self, error))
    return FALSE;
  VkfImageSpec *picture = &self->picture;
  vkf_common_describe(&self->common, picture);
  picture->is_data = vkf_recipe_is_data(self->request.recipe);
  picture->profile = self->input.conversion.profile;
  if (picture->path &&
      !vkf_image_spec_choose(picture, self->depth, input_depth, self->role->extensions, error))
    return FALSE;
  choose_color_space(self);
  self->job.pixels = picture->pixels;
  self->job.recipe = self->request.recipe;
  return TRUE;
}

static gboolean check_outputs(const VkfCommand *self, int frame, GError **error) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(paths, self->video ? g_strdup(self->video)
                                     : vkf_output_path(&self->movie, self->picture.path, frame));
  for (int i = 0; i < VKF_MOST_EXPORTS; i++)
    g_ptr_array_add(paths, vkf_output_path(&self->movie, self->export_paths[i], frame));
  const GArray *inputs = self->request.loader.files;
  for (guint output = 0; output < paths->len; output++) {
    for (guint i = 0; i < inputs->len; i++) {
      const VkfLoadedFile *input = &g_array_index(inputs, VkfLoadedFile, i);
      /* A picture may be drawn again in its own place, since it then holds the scene again. A frame holds
       * another. */
      gboolean keeps_scene =
          output == 0 && input->picture.scene_text && !self->movie.motion.frames &&
          self->picture.format == (input->picture.is_tiff ? VKF_IMAGE_TIFF : VKF_IMAGE_PNG);
      if (keeps_scene && input->picture.has_layers && paths->pdata[0] &&
          vkf_is_same_file(paths->pdata[0], input->path)) {
        vkf_fail(error, VKF_ERROR_INPUT, _("its layers or pages would be lost; write to another file"));
        return vkf_blame_file(error, input->path);
      }
      if (!keeps_scene && !vkf_output_spares_input(paths->pdata[output], input->path, error))
        return FALSE;
    }
    for (guint other = 0; other < output; other++)
      if (!vkf_outputs_differ(paths->pdata[other], paths->pdata[output], error))
        return FALSE;
  }
  return TRUE;
}

static gboolean has_work(const VkfCommand *self) {
  gboolean exports = FALSE;
  for (int i = 0; i < VKF_MOST_EXPORTS; i++)
    exports |= self->export_paths[i] != NULL;
  return exports || self->picture.path || self->video || self->print_scene || self->after_each;
}

gboolean vkf_options_parse(VkfCommand *self, int argc, char **argv, GError **error) {
  const VkfCommandRole *role = self->role;
  self->request = vkf_request_new(vkf_recipe_new(role->kind), NULL);
  self->job.size = (VkfSize){1920, 1080};
  g_autoptr(GArray) options = list_options(self);
  VkfUsage usage = {.words = role->words,
                    .summary = _(role->summary),
                    .about_settings = _(role->about_settings),
                    .entries = (void *)options->data,
                    .settings = role->kind->settings};
  if (!vkf_common_parse(&self->common, &usage, argc, argv, error))
    return FALSE;
  sort_output(self);
  self->instead = vkf_common_is_question(&self->common) ? answer : self->list_entries ? list_entries : NULL;
  if (self->instead)
    return TRUE;
  if (!check_movie(self, error) || !apply_words(self, error) || !role->check(self, error))
    return FALSE;
  if (self->instead)
    return TRUE;
  if (!open_source(self, error) || !vkf_request_finish(&self->request, error) ||
      !vkf_movie_options_load(&self->movie, &self->request, error) || !describe_picture(self, error))
    return FALSE;
  for (int frame = self->movie.first_frame; frame <= self->movie.last_frame; frame++)
    if (!check_outputs(self, frame, error))
      return FALSE;
  return has_work(self) || vkf_fail(error, VKF_ERROR_INPUT, "%s", _(role->nothing_to_do));
}

void vkf_options_clear(VkfCommand *self) {
  vkf_common_clear(&self->common);
  vkf_request_clear(&self->request);
  vkf_movie_options_clear(&self->movie);
  vkf_picture_clear(&self->input);
  const char *texts[] = {self->size, self->region, self->video, self->picture.path, self->picture.region};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free((char *)texts[i]);
  for (int i = 0; i < VKF_MOST_EXPORTS; i++)
    g_free(self->export_paths[i]);
}
