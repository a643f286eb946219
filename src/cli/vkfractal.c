#include "base/clock.h"
#include "cli/benchmark.h"
#include "cli/frames.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "deep/exact.h"
#include "deep/minibrot.h"
#include "deep/unskew.h"
#include "io/scene-file.h"
#include "render/verify.h"
#include "scene/view.h"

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

/* `finished_scene` is NULL unless a finished file is to be kept. */
static gboolean open_writer(const Run *run, VkfImageSpec spec, const char *finished_scene,
                            VkfImageWriter **writer, GError **error) {
  g_autofree char *numbered =
      spec.path && run->options->movie.frames ? vkf_frame_path(spec.path, run->frame, NULL) : NULL;
  spec.path = numbered ? numbered : spec.path;
  if (!spec.path || (finished_scene && vkf_frame_is_finished(&spec, finished_scene)))
    return TRUE;
  *writer = vkf_image_writer_new(&spec, error);
  return *writer != NULL;
}

static gboolean open_outputs(const Run *run, const char *finished_scene, Outputs *outputs, GError **error) {
  return open_writer(run, run->options->picture, finished_scene, &outputs->picture, error) &&
         open_writer(run, run->options->counts, finished_scene, &outputs->counts, error);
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

static void report_frame(const VkfPhase *phase, double fraction, void *data) {
  const Run *run = data;
  double first = run->options->first_frame, count = run->options->last_frame + 1 - first;
  vkf_watch_report(&run->terminal->watch, phase,
                   phase == &vkf_phase_pixels ? (run->frame - first + fraction) / count : fraction, NULL);
}

static gboolean render_frame(Run *run, const VkfMovie *movie, int *skipped, GError **error) {
  g_autoptr(VkfScene) scene = vkf_movie_frame(movie, run->frame);
  g_autofree char *scene_text = vkf_scene_to_text(scene);
  g_auto(Outputs) outputs = {0};
  run->job.scene = scene;
  if (!vkf_watch_report(&run->watch, &vkf_phase_pixels, 0, error) ||
      !open_outputs(run, scene_text, &outputs, error))
    return FALSE;
  *skipped += !outputs.picture && !outputs.counts;
  return write_outputs(run, &outputs, scene_text, error) && (!run->options->verify || verify(run, error));
}

/* ffmpeg would take them for part of this movie. */
static void warn_of_extra_frames(const VkfOptions *options) {
  g_autofree char *path =
      options->picture.path ? vkf_frame_path(options->picture.path, options->movie.frames, NULL) : NULL;
  if (!path || options->last_frame < options->movie.frames - 1 || !g_file_test(path, G_FILE_TEST_EXISTS))
    return;
  g_autofree char *name = g_filename_display_name(path);
  g_message(_("%s and any after it are left from a longer movie"), name);
}

static gboolean start_movie(Run *run, GError **error) {
  g_auto(Outputs) trial = {0};
  return start(run, &trial, error);
}

static gboolean render_movie(Run *run, GError **error) {
  const VkfOptions *options = run->options;
  double begun = vkf_now();
  g_autoptr(VkfMovie) movie =
      start_movie(run, error)
          ? vkf_movie_new(run->renderer, run->job.scene, options->size, &options->movie, &run->watch, error)
          : NULL;
  if (!movie)
    return FALSE;
  print_scene(run, movie->scene);
  run->job.reference_zoom = movie->scene->zoom;
  run->watch = (VkfWatch){run->watch.cancel, report_frame, run};
  gboolean writes = options->picture.path || options->counts.path;
  int skipped = 0;
  for (; (writes || options->verify) && run->frame <= options->last_frame; run->frame++)
    if (!render_frame(run, movie, &skipped, error)) {
      g_prefix_error(error, _("frame %d: "), run->frame);
      return FALSE;
    }
  vkf_terminal_clear_line(run->terminal);
  gboolean checked =
      options->picture.path && options->picture.format == VKF_IMAGE_PNG && !options->counts.path;
  if (writes && skipped > 0)
    g_printerr(_("finished frames skipped: %d%s\n"), skipped,
               checked ? "" : _(" (only a PNG shows whether its settings were the same)"));
  warn_of_extra_frames(options);
  if (options->common.stats)
    print_stats(run, vkf_now() - begun);
  return TRUE;
}

static void render(const VkfOptions *options, VkfTerminal *terminal, GError **error) {
  Run run = {options, terminal, .job = {options->request.scene, options->size, options->region},
             .watch = terminal->watch, .frame = options->first_frame};
  if (options->movie.frames)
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
