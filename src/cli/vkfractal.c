#include "cli/options.h"
#include "cli/terminal.h"
#include "deep/minibrot.h"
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
} Run;

static gboolean find_minibrot(const VkfOptions *options, VkfTerminal *terminal, GError **error) {
  VkfScene *scene = options->request.scene;
  guint period = 0;
  vkf_view_fit(scene, options->size);
  vkf_scene_restore_automatic(scene);
  if (!vkf_zoom_to_minibrot(scene, &period, &terminal->watch, error))
    return FALSE;
  vkf_terminal_clear_line(terminal);
  g_printerr(_("minibrot of period %u at zoom %s\n"), period, scene->zoom);
  return TRUE;
}

static gboolean write_image(const Run *run, VkfImageWriter *writer, int pixels, const char *scene_text,
                            GError **error) {
  VkfRenderJob job = run->job;
  job.pixels = pixels;
  job.sink = vkf_image_writer_add;
  job.sink_data = writer;
  return !writer || (vkf_image_writer_begin(writer, scene_text, error) &&
                     vkf_renderer_run(run->renderer, &job, &run->terminal->watch, error) &&
                     vkf_image_writer_finish(writer, error));
}

static gboolean verify(const Run *run, GError **error) {
  /* Fewer pixels where each one takes seconds. */
  const VkfScene *scene = run->job.scene;
  double cost = scene->iterations * pow(1 + (double)vkf_view_bits(scene) / 512, 1.6);
  VkfVerdict verdict;
  if (!vkf_verify(run->renderer, &run->job, (guint)CLAMP(1e8 / cost, 12, 1000), &verdict,
                  &run->terminal->watch, error))
    return FALSE;
  vkf_terminal_clear_line(run->terminal);
  g_printerr(_("verify: %u of %u stable pixels are exact (%u sampled)\n"), verdict.agree,
             verdict.agree + verdict.wrong, verdict.sampled);
  return vkf_verdict_is_right(verdict) ||
         vkf_fail(error, VKF_ERROR_FAILED,
                  _("the render is not right: under 99.5%% of the stable pixels are exact"));
}

/* Not translated: scripts read it. */
static void print_stats(const Run *run, double seconds) {
  VkfRenderStats stats = vkf_renderer_stats(run->renderer);
  vkf_terminal_clear_line(run->terminal);
  g_printerr("device: %s\nnumber format: %s\nsamples: %" G_GUINT64_FORMAT "\n", stats.devices,
             stats.numbers ? stats.numbers : "none", stats.samples);
  g_printerr("reference steps: %u\nskips: %u\ndevice memory: %.1f MB\n", stats.reference_steps, stats.skips,
             (double)stats.device_bytes / (1 << 20));
  g_printerr("set-up: %.3f s\nreference orbit: %.3f s\nskip table: %.3f s\nprobe: %.3f s\n", stats.setup,
             stats.orbit, stats.table, stats.probe);
  g_printerr("kernels: %.3f s\nread-back: %.3f s\nencoding: %.3f s\ntotal: %.3f s\n", stats.kernels,
             stats.readback, stats.sink, seconds);
}

static gboolean open_writer(const VkfImageSpec *spec, VkfImageWriter **writer, GError **error) {
  *writer = spec->path ? vkf_image_writer_new(spec, error) : NULL;
  return *writer || !spec->path;
}

static gboolean render(const VkfOptions *options, VkfTerminal *terminal, GError **error) {
  double start = vkf_now();
  g_autoptr(VkfImageWriter) picture = NULL;
  g_autoptr(VkfImageWriter) counts = NULL;
  if (!open_writer(&options->picture, &picture, error) || !open_writer(&options->counts, &counts, error) ||
      (options->find_minibrot && !find_minibrot(options, terminal, error)))
    return FALSE;
  g_autoptr(VkfRenderer) renderer =
      vkf_renderer_new(&(VkfDeviceChoice){options->request.call->device, options->common.no_fp64}, error);
  if (!renderer)
    return FALSE;
  Run run = {options, terminal, renderer, {options->request.scene, options->size, options->region}};

  g_autoptr(VkfScene) resolved = NULL;
  g_autofree char *scene_text = NULL;
  if (picture || options->print_scene || options->verify) {
    run.job.scene = resolved = vkf_renderer_resolve(renderer, &run.job, &terminal->watch, error);
    if (!resolved)
      return FALSE;
    scene_text = vkf_scene_to_text(resolved);
  }
  if (options->print_scene) {
    vkf_terminal_clear_line(terminal);
    (void)fputs(scene_text, stdout);
  }
  if (!write_image(&run, picture, options->picture.pixels, scene_text, error) ||
      !write_image(&run, counts, VKF_PIXELS_COUNTS, NULL, error))
    return FALSE;
  if (options->common.stats)
    print_stats(&run, vkf_now() - start);
  return !options->verify || verify(&run, error);
}

int main(int argc, char **argv) {
  VkfTerminal terminal;
  vkf_terminal_init(&terminal);
  g_auto(VkfOptions) options;
  g_autoptr(GError) error = NULL;
  if (vkf_options_parse(&options, argc, argv, &error)) {
    for (guint i = 0; i < options.request.loader.warnings->len; i++)
      g_printerr(_("%s: warning: %s\n"), g_get_prgname(), (char *)options.request.loader.warnings->pdata[i]);
    if (vkf_common_is_question(&options.common))
      vkf_common_answer(&options.common, &error);
    else
      render(&options, &terminal, &error);
  }
  return vkf_terminal_finish(&terminal, error);
}
