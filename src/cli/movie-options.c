#include "cli/movie-options.h"

#include "cli/common.h"
#include "cli/frames.h"
#include "movie/video.h"

GOptionEntry *vkf_movie_options_entries(VkfMovieOptions *self) {
  VkfMotion *motion = &self->motion;
  const GOptionEntry entries[] = {
      VKF_OPTION("frames", FILENAME, &self->frames,
                 N_("Render a movie; OUT is then a video, or has a %d, as in frame-%05d.png"), "N"),
      VKF_OPTION("from-zoom", FILENAME, &motion->from_zoom,
                 N_("The first frame's zoom (the home view's; with --to-zoom or --to, the scene's)"), "Z"),
      VKF_OPTION("to-zoom", FILENAME, &motion->to_zoom, N_("The last frame's zoom (the scene's)"), "Z"),
      VKF_OPTION("to", FILENAME_ARRAY, &self->to,
                 N_("End at another scene: a file, or settings that change this one"), "SCENE"),
      VKF_OPTION("ease", NONE, &motion->eases, N_("Start and stop the motion gently"), NULL),
      VKF_OPTION("spin", FILENAME, &self->spin, N_("Add this much rotation over the movie, at a steady rate"),
                 "DEGREES"),
      VKF_OPTION("loop", NONE, &motion->loops, N_("Let the last frame lead into the first"), NULL),
      VKF_OPTION("fast", NONE, &self->insists_on_fast,
                 N_("Resample the frames from an exponential map (the default for a video)"), NULL),
      VKF_OPTION("exact", NONE, &self->exact, N_("Render each frame of a video as a still"), NULL),
      VKF_OPTION("fps", FILENAME, &self->rate, N_("A video's frames a second (30; GIF 25)"), "N"),
      VKF_OPTION("frame-range", FILENAME, &self->range, N_("Render only these frames, counted from 0"),
                 "FIRST[-LAST]"),
      G_OPTION_ENTRY_NULL,
  };
  return g_memdup2(entries, sizeof entries);
}

/* By the rules of the setting. */
static gboolean clean_zoom(const VkfKind *kind, char **zoom, const char *option, GError **error) {
  if (!*zoom)
    return TRUE;
  g_autoptr(VkfRecipe) recipe = vkf_recipe_new(kind);
  char **clean = &VKF_SETTING_MEMBER(char *, vkf_settings_find(kind->settings, "zoom"), recipe);
  if (vkf_recipe_set(recipe, "zoom", *zoom, error) && !*clean)
    vkf_fail(error, VKF_ERROR_INPUT, _("expected a number"));
  g_prefix_error(error, "%s: ", option);
  g_free(*zoom);
  *zoom = g_steal_pointer(clean);
  return *zoom != NULL;
}

static gboolean set_number(VkfMovieOptions *self, const char *key, const char *text, GError **error) {
  static const VkfSetting rows[] = {
      {VKF_ROW(VkfMovieOptions, "--fps", REAL, fps, NULL), VKF_RANGE(VKF_MIN_FPS, VKF_MAX_FPS)},
      {VKF_ROW(VkfMovieOptions, "--spin", REAL, motion.spin, NULL), VKF_RANGE(-VKF_MAX_SPIN, VKF_MAX_SPIN)},
  };
  return !text || vkf_settings_set(&(VkfSettingTable){rows, G_N_ELEMENTS(rows)}, self, key, text, error);
}

static gboolean parse_frames(VkfMovieOptions *self, GError **error) {
  int *frames = &self->motion.frames, *first = &self->first_frame, *last = &self->last_frame;
  if (!vkf_scan("^" VKF_NUMBER "$", self->frames, (int *[]){frames, NULL}) || *frames < 2 ||
      *frames > VKF_MAX_FRAMES) {
    g_autofree char *shown = vkf_excerpt(self->frames);
    return vkf_fail(error, VKF_ERROR_INPUT, _("--frames %s: expected a whole number from 2 to %d"), shown,
                    VKF_MAX_FRAMES);
  }
  *last = *frames - 1;
  if (self->range &&
      !((vkf_scan("^" VKF_NUMBER "-" VKF_NUMBER "$", self->range, (int *[]){first, last, NULL}) ||
         vkf_scan("^(" VKF_NUMBER ")$", self->range, (int *[]){first, last, NULL})) &&
        *first <= *last && *first < *frames)) {
    g_autofree char *shown = vkf_excerpt(self->range);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("--frame-range %s: expected FIRST-LAST or one frame, from 0 to %d"), shown,
                    *frames - 1);
  }
  /* A scheduler's last block of frames may reach past the end. */
  *last = MIN(*last, *frames - 1);
  return TRUE;
}

gboolean vkf_movie_options_check(VkfMovieOptions *self, const VkfKind *kind, gboolean is_video,
                                 GError **error) {
  VkfMotion *motion = &self->motion;
  if (self->rate && !is_video)
    return vkf_fail(error, VKF_ERROR_INPUT, _("--fps is for a video: %s"), VKF_VIDEO_EXTENSIONS);
  if (!self->frames)
    return !(is_video || self->range || motion->from_zoom || motion->to_zoom || self->to || self->spin ||
             motion->eases || motion->loops || self->insists_on_fast || self->exact) ||
           vkf_fail(error, VKF_ERROR_INPUT, _("a video and the options of a movie need --frames"));
  if (self->insists_on_fast && self->exact)
    return vkf_fail(error, VKF_ERROR_INPUT, _("give only one of --fast and --exact"));
  motion->is_fast = self->insists_on_fast || (is_video && !self->exact);
  return parse_frames(self, error) && clean_zoom(kind, &motion->from_zoom, "--from-zoom", error) &&
         clean_zoom(kind, &motion->to_zoom, "--to-zoom", error) &&
         set_number(self, "--fps", self->rate, error) && set_number(self, "--spin", self->spin, error);
}

gboolean vkf_movie_options_load(VkfMovieOptions *self, VkfRequest *request, GError **error) {
  if (!self->to)
    return TRUE;
  g_auto(VkfRequest) end = vkf_request_new(vkf_recipe_copy(request->recipe), NULL);
  g_ptr_array_unref(end.loader.warnings);
  g_array_unref(end.loader.files);
  end.loader =
      (VkfLoader){NULL, g_ptr_array_ref(request->loader.warnings), g_array_ref(request->loader.files)};
  VkfWordSink sink = vkf_request_sink(&end);
  gboolean ok = TRUE;
  for (char **to = self->to; ok && *to; to++)
    ok = vkf_word_is_file(*to) ? sink.set("load", *to, sink.data, error) : vkf_words_apply(sink, *to, error);
  if (!ok || !vkf_request_complete(&end, error)) {
    g_prefix_error(error, "--to: ");
    return FALSE;
  }
  self->motion.to = g_steal_pointer(&end.recipe);
  return TRUE;
}

char *vkf_output_path(const VkfMovieOptions *self, const char *path, int frame) {
  return path && self->motion.frames ? vkf_frame_path(path, frame, NULL) : g_strdup(path);
}

void vkf_movie_options_clear(VkfMovieOptions *self) {
  vkf_motion_clear(&self->motion);
  g_strfreev(self->to);
  char *texts[] = {self->frames, self->range, self->spin, self->rate};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
}
