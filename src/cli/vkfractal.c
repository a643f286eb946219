#include "base/clock.h"
#include "cli/frames.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "escape/command/benchmark.h"
#include "escape/deep/exact.h"
#include "escape/deep/search/minibrot.h"
#include "escape/deep/search/unskew.h"
#include "escape/render/verify.h"
#include "escape/scene/view.h"
#include "kind/recipe-file.h"
#include "movie/video.h"

#include <math.h>
#include <stdio.h>

typedef struct {
  const VkfOptions *options;
  VkfTerminal *terminal;
  VkfRenderer *renderer;
  VkfRenderJob job;
  VkfWatch watch;
  int frame;
} Run;

typedef struct {
  VkfImageWriter *picture, *counts; /* NULL: not asked for, or finished before */
} Outputs;

static void outputs_clear(Outputs *self) {
  vkf_image_writer_free(self->picture);
  vkf_image_writer_free(self->counts);
  *self = (Outputs){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outputs, outputs_clear)

static gboolean find_minibrot(const VkfOptions *options, VkfTerminal *terminal, GError **error) {
  VkfScene *scene = options->request.scene;
  guint period = 0;
  vkf_view_fit(scene, options->size);
  vkf_scene_restore_automatic(scene);
  if (!vkf_zoom_to_minibrot(scene, &period, &terminal->watch, error))
    return FALSE;
  /* A file's limit is that of the file's view. */
  if (!vkf_common_has_key(&options->common, "iterations"))
    vkf_scene_set(scene, "iterations", "auto", NULL);
  vkf_terminal_clear_line(terminal);
  g_printerr(_("minibrot of period %u at zoom %s\n"), period, scene->zoom);
  return TRUE;
}

static gboolean unskew(const VkfOptions *options, const VkfWatch *watch, GError **error) {
  vkf_view_fit(options->request.scene, options->size);
  vkf_scene_restore_automatic(options->request.scene);
  return vkf_unskew(options->request.scene, watch, error);
}

static gboolean write_image(const Run *run, VkfImageWriter *writer, int pixels, const char *scene_text,
                            GError **error) {
  VkfRenderJob job = run->job;
  job.pixels = pixels;
  job.sink = vkf_image_writer_add;
  job.sink_data = writer;
  return !writer || (vkf_image_writer_begin(writer, scene_text, error) &&
                     vkf_renderer_run(run->renderer, &job, &run->watch, error) &&
                     vkf_image_writer_finish(writer, error));
}

static gboolean verify(const Run *run, GError **error) {
  /* Fewer pixels where each one takes seconds. */
  const VkfScene *scene = run->job.scene;
  double cost = scene->iterations * vkf_exact_step_work(scene);
  VkfVerdict verdict;
  if (!vkf_verify(run->renderer, &run->job, (guint)CLAMP(5e7 / cost, 12, 1000), &verdict, &run->watch, error))
    return FALSE;
  vkf_terminal_clear_line(run->terminal);
  g_printerr(_("verify: %u of %u stable pixels are exact (%u sampled)\n"), verdict.agree,
             verdict.agree + verdict.wrong, verdict.sampled);
  if (!vkf_verdict_can_tell(verdict))
    g_message(_("verify cannot tell: too few of this view's pixels are stable"));
  return !vkf_verdict_can_tell(verdict) || vkf_verdict_is_right(verdict) ||
         vkf_fail(error, VKF_ERROR_FAILED,
                  _("the render is not right: under 99.5%% of the stable pixels are exact"));
}

/* Not translated: scripts read it. */
static void print_stats(const Run *run, double seconds) {
  VkfRenderStats stats = vkf_renderer_stats(run->renderer);
  g_autofree char *shares = vkf_renderer_shares(run->renderer);
  vkf_terminal_clear_line(run->terminal);
  g_printerr("device: %s\nnumber format: %s\nsamples: %" G_GUINT64_FORMAT "\n", stats.devices,
             stats.numbers ? stats.numbers : "none", stats.samples);
  g_printerr("shares: %s\nreferences: %u\n", shares, stats.references);
  g_printerr("reference steps: %u\nskips: %u\ndevice memory: %.1f MB\n", stats.reference_steps, stats.skips,
             (double)stats.device_bytes / (1 << 20));
  g_printerr("set-up: %.3f s\nreference orbit: %.3f s\nskip table: %.3f s\nprobe: %.3f s\n", stats.setup,
             stats.orbit, stats.table, stats.probe);
  g_printerr("kernels: %.3f s\nread-back: %.3f s\nencoding: %.3f s\ntotal: %.3f s\n", stats.kernels,
             stats.readback, stats.sink, seconds);
}

/* With a frame's `recipe`, a file that was finished from the same is kept, and gets no writer. */
static gboolean open_writer(const Run *run, VkfImageSpec spec, const char *recipe, VkfImageWriter **writer,
                            GError **error) {
  g_autofree char *numbered =
      spec.path && run->options->movie.motion.frames ? vkf_frame_path(spec.path, run->frame, NULL) : NULL;
  spec.path = numbered ? numbered : spec.path;
  if (recipe)
    vkf_frame_add_note(&spec, recipe);
  if (!spec.path || (recipe && vkf_frame_is_finished(&spec)))
    return TRUE;
  *writer = vkf_image_writer_new(&spec, error);
  return *writer != NULL;
}

static gboolean open_outputs(const Run *run, const char *recipe, Outputs *outputs, GError **error) {
  return open_writer(run, run->options->picture, recipe, &outputs->picture, error) &&
         open_writer(run, run->options->counts, recipe, &outputs->counts, error);
}

static gboolean write_outputs(const Run *run, const Outputs *outputs, const char *scene_text,
                              GError **error) {
  return write_image(run, outputs->picture, run->options->picture.pixels, scene_text, error) &&
         write_image(run, outputs->counts, VKF_PIXELS_COUNTS, NULL, error);
}

static void print_scene(const Run *run, const VkfScene *scene) {
  if (!run->options->print_scene)
    return;
  g_autofree char *text = vkf_scene_to_text(scene);
  vkf_terminal_clear_line(run->terminal);
  (void)fputs(text, stdout);
}

static void warn_of_values(const Run *run) {
  if (vkf_renderer_warning(run->renderer))
    g_message("%s", vkf_renderer_warning(run->renderer));
}

/* Before any long work, so that a bad path is found at once. */
static gboolean start(Run *run, Outputs *outputs, GError **error) {
  const VkfOptions *options = run->options;
  if (!open_outputs(run, NULL, outputs, error) || (options->unskew && !unskew(options, &run->watch, error)) ||
      (options->find_minibrot && !find_minibrot(options, run->terminal, error)))
    return FALSE;
  run->renderer =
      vkf_renderer_new(&(VkfDeviceChoice){options->common.device, options->common.no_fp64}, error);
  return run->renderer != NULL;
}

static gboolean render_still(Run *run, GError **error) {
  const VkfOptions *options = run->options;
  double begun = vkf_now();
  g_auto(Outputs) outputs = {0};
  if (!start(run, &outputs, error))
    return FALSE;
  g_autoptr(VkfScene) resolved = NULL;
  g_autofree char *scene_text = NULL;
  if (outputs.picture || options->print_scene || options->verify) {
    run->job.scene = resolved = vkf_renderer_resolve(run->renderer, &run->job, &run->watch, error);
    if (!resolved)
      return FALSE;
    warn_of_values(run);
    scene_text = vkf_scene_to_text(resolved);
    print_scene(run, resolved);
  }
  if (!write_outputs(run, &outputs, scene_text, error))
    return FALSE;
  if (!resolved)
    warn_of_values(run);
  if (options->common.stats)
    print_stats(run, vkf_now() - begun);
  return !options->verify || verify(run, error);
}

/* Where a movie's frames go. */
typedef struct {
  Run *run;
  VkfVideo *video;
  Outputs outputs; /* of the frame in hand */
  int skipped;
} Frames;

static void frames_clear(Frames *self) {
  outputs_clear(&self->outputs);
  vkf_video_free(self->video);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frames, frames_clear)

static gboolean begin_frame(VkfMovieFrame *frame, void *data, GError **error) {
  Frames *self = data;
  g_autofree char *scene_text = vkf_scene_to_text(frame->job.scene);
  g_autofree char *text =
      g_strconcat(scene_text, frame->is_resampled ? "# resampled from an exponential map\n" : NULL, NULL);
  self->run->frame = frame->number;
  outputs_clear(&self->outputs);
  g_autofree char *recipe =
      g_strconcat(scene_text, frame->means, self->run->options->common.no_fp64 ? "no fp64" : NULL, NULL);
  if (!open_outputs(self->run, recipe, &self->outputs, error))
    return FALSE;
  if (self->video)
    return vkf_video_sink(self->video).begin(frame, self->video, error);
  VkfImageWriter *writer = self->outputs.picture;
  self->skipped += !writer && !self->outputs.counts;
  frame->job.pixels = self->run->options->picture.pixels;
  frame->job.sink = writer ? vkf_image_writer_add : NULL;
  frame->job.sink_data = writer;
  return !writer || vkf_image_writer_begin(writer, text, error);
}

static gboolean end_frame(const VkfMovieFrame *frame, const VkfWatch *watch, void *data, GError **error) {
  const Frames *self = data;
  Run still = *self->run;
  still.job = frame->job;
  still.watch = *watch;
  return (!self->outputs.picture || vkf_image_writer_finish(self->outputs.picture, error)) &&
         write_image(&still, self->outputs.counts, VKF_PIXELS_COUNTS, NULL, error) &&
         (!still.options->verify || verify(&still, error));
}

/* ffmpeg would take them for part of this movie. */
static void warn_of_extra_frames(const VkfOptions *options) {
  int frames = options->movie.motion.frames;
  g_autofree char *path = options->picture.path ? vkf_frame_path(options->picture.path, frames, NULL) : NULL;
  if (!path || options->movie.last_frame < frames - 1 || !g_file_test(path, G_FILE_TEST_EXISTS))
    return;
  g_autofree char *name = g_filename_display_name(path);
  g_message(_("%s and any after it are left from a longer movie"), name);
}

static void warn_of_movie(const VkfOptions *options, const VkfMovie *movie) {
  g_auto(GStrv) lines = g_strsplit(movie->warnings->str, "\n", -1);
  for (char **line = lines; *line && **line; line++)
    g_message("%s", *line);
  if (options->movie.insists_on_fast && vkf_movie_slowness(movie))
    g_message(_("--fast has no effect, since %s"), vkf_movie_slowness(movie));
}

static VkfMovie *start_movie(Run *run, Frames *frames, GError **error) {
  const VkfOptions *options = run->options;
  VkfVideoSpec video = {.path = options->video,
                        .size = options->picture.size,
                        .fps = options->movie.fps,
                        .quality = options->picture.quality,
                        .cancel = run->watch.cancel};
  frames->video = options->video ? vkf_video_new(&video, error) : NULL;
  g_auto(Outputs) trial = {0};
  if ((options->video && !frames->video) || !start(run, &trial, error))
    return NULL;
  outputs_clear(&trial);
  return vkf_movie_new(run->renderer, run->job.scene, options->size, &options->movie.motion, &run->watch,
                       error);
}

static gboolean render_movie(Run *run, GError **error) {
  const VkfOptions *options = run->options;
  double begun = vkf_now();
  g_auto(Frames) frames = {run};
  g_autoptr(VkfMovie) movie = start_movie(run, &frames, error);
  if (!movie)
    return FALSE;
  warn_of_movie(options, movie);
  print_scene(run, movie->deepest);
  gboolean writes = options->picture.path || options->counts.path || options->video;
  VkfReel reel = {movie,
                  run->renderer,
                  options->movie.first_frame,
                  options->movie.last_frame,
                  options->region,
                  {begin_frame, end_frame, &frames}};
  if (((writes || options->verify) && !vkf_reel_run(&reel, &run->watch, error)) ||
      (frames.video && !vkf_video_finish(frames.video, error)))
    return FALSE;
  vkf_terminal_clear_line(run->terminal);
  if (writes && frames.skipped > 0)
    g_printerr(_("finished frames skipped: %d\n"), frames.skipped);
  warn_of_extra_frames(options);
  if (options->common.stats)
    print_stats(run, vkf_now() - begun);
  return TRUE;
}

static void render(const VkfOptions *options, VkfTerminal *terminal, GError **error) {
  Run run = {options, terminal, .job = {options->request.scene, options->size, options->region},
             .watch = terminal->watch, .frame = options->movie.first_frame};
  if (options->movie.motion.frames)
    render_movie(&run, error);
  else
    render_still(&run, error);
  vkf_renderer_free(run.renderer);
}

static void list_entries(const VkfEntryFile *file) {
  for (guint i = 0; vkf_entry_file_name(file, i); i++)
    puts(vkf_entry_file_name(file, i));
}

int main(int argc, char **argv) {
  VkfTerminal terminal;
  vkf_terminal_init(&terminal);
  g_auto(VkfOptions) options;
  g_autoptr(GError) error = NULL;
  if (vkf_options_parse(&options, argc, argv, &error)) {
    for (guint i = 0; i < options.request.loader.warnings->len; i++)
      g_message("%s", (char *)options.request.loader.warnings->pdata[i]);
    if (vkf_common_is_question(&options.common))
      vkf_common_answer(&options.common, &error);
    else if (options.benchmark)
      vkf_benchmark(&options.common, options.size, &terminal, &error);
    else if (options.list_entries)
      list_entries(&options.listed);
    else
      render(&options, &terminal, &error);
  }
  return vkf_terminal_finish(&terminal, error);
}
