/* The report is not translated: it is meant to be passed on. */
#include "escape/command/benchmark.h"

#include "base/clock.h"
#include "cli/geometry.h"
#include "cli/report.h"
#include "escape/render/verify.h"

#include <gio/gio.h>
#include <stdio.h>

#define TIMING_SECONDS 30 /* of all devices; compiling and checking take the rest */

#define VALLEY "re=-0.7453 im=0.1127 zoom=300 iterations=4096"
#define DEEP                                                                                                 \
  "zoom=1e40 iterations=7344 re=-1.009396237863926761400829695297778425249489780769543 "                     \
  "im=-0.278430976794566745597909384356511206854164530344689"

static const struct {
  const char *name, *words;
} cases[] = {
    {"whole set", "iterations=1024"},
    {"valley", VALLEY},
    {"valley, stripes, relief", VALLEY " coloring=stripes relief=0.5"},
    {"zoom 1e6", "zoom=1e6 iterations=2570 re=-0.57253456351246096 im=0.48013868665216045"},
    {"zoom 1e40", DEEP},
    {"Burning Ship, zoom 1e30",
     "formula=burning-ship bailout=2 zoom=1e30 iterations=2568 "
     "re=-0.7262189929537986299263042258567427285823 im=-0.8685460532730861532499267068461557392804"},
    {"typed", "code='z^3 + sin(z) + c' iterations=256"},
    {"typed, zoom 1e40", "code='z = c: z^2 + c' " DEEP},
};

static const VkfSize checked_size = {160, 90};
enum { CHECKED_PIXELS = 150, WIDEST = 7680 };

static gboolean drop(G_GNUC_UNUSED const VkfStrip *strip, G_GNUC_UNUSED void *data,
                     G_GNUC_UNUSED GError **error) {
  return TRUE;
}

typedef struct {
  VkfRenderer *renderer;
  VkfSize size;
  double seconds_a_case;
  VkfWatch watch;
} Bench;

/* The first picture compiles the kernels. Each after it takes up to four times as long as the last. */
static gboolean time_pictures(const Bench *self, VkfRenderJob *job, double *seconds, GError **error) {
  job->size = self->size.width ? self->size : checked_size;
  for (int picture = 0;; picture++) {
    double start = vkf_now();
    if (!vkf_renderer_run(self->renderer, job, &self->watch, error))
      return FALSE;
    *seconds = vkf_now() - start;
    if (picture == 0)
      continue;
    if (self->size.width || 4 * *seconds > self->seconds_a_case || 2 * job->size.width > WIDEST)
      return TRUE;
    job->size = (VkfSize){2 * job->size.width, 2 * job->size.height};
  }
}

static gboolean run_case(const Bench *self, size_t index, gboolean *is_right, GError **error) {
  g_auto(VkfRequest) request = vkf_request_new(vkf_recipe_new(&vkf_escape_kind), NULL);
  if (!vkf_words_apply(vkf_request_sink(&request), cases[index].words, error))
    return FALSE;
  vkf_as_scene(request.recipe)->antialias = 1;
  VkfRenderJob job = {vkf_as_scene(request.recipe), checked_size, .sink = drop};
  g_autoptr(VkfScene) scene = vkf_renderer_resolve(self->renderer, &job, &self->watch, error);
  job.scene = scene;
  double seconds = 0;
  VkfVerdict verdict;
  if (!scene || !time_pictures(self, &job, &seconds, error))
    return FALSE;
  const char *numbers = vkf_renderer_stats(self->renderer).numbers;
  if (!vkf_verify(self->renderer, &job, CHECKED_PIXELS, &verdict, &self->watch, error))
    return FALSE;
  *is_right &= vkf_verdict_is_right(verdict);
  char rate[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(rate, sizeof rate, "%.2f", 1e-6 * job.size.width * job.size.height / seconds);
  g_autofree char *size = g_strdup_printf("%dx%d", job.size.width, job.size.height);
  printf("| %-23s | %-12s | %9s | %9s | %3u of %3u |\n", cases[index].name, numbers, size, rate,
         verdict.agree, verdict.agree + verdict.wrong);
  return fflush(stdout) == 0 || vkf_fail(error, VKF_ERROR_FAILED, _("the table could not be printed"));
}

static gboolean run_device(Bench *self, const VkfDeviceChoice *choice, GError **error) {
  g_autoptr(VkfRenderer) renderer = self->renderer = vkf_renderer_new(choice, error);
  if (!renderer)
    return FALSE;
  printf("\n%s\n\n| Picture                 | Numbers      |      Size | Mpixels/s | Exact      |\n"
         "|-------------------------|--------------|-----------|-----------|------------|\n",
         vkf_renderer_stats(renderer).devices);
  gboolean is_right = TRUE;
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    if (!run_case(self, i, &is_right, error))
      return FALSE;
  if (is_right)
    printf("\nIts pictures are right. Exact counts the pixels that agree with a calculation in full "
           "precision.\n");
  return is_right || vkf_fail(error, VKF_ERROR_FAILED, _("%s draws wrong pictures"),
                              vkf_renderer_stats(renderer).devices);
}

gboolean vkf_benchmark(VkfCommand *command, GError **error) {
  command->job.size = (VkfSize){0};
  if (command->typed.size && !vkf_geometry_parse(command, error))
    return FALSE;
  g_autoptr(GArray) devices = vkf_devices_list(error);
  if (!devices)
    return FALSE;
  guint count = command->device ? 1 : devices->len, case_count = G_N_ELEMENTS(cases);
  Bench self = {.size = command->job.size,
                .seconds_a_case = (double)TIMING_SECONDS / (count * case_count),
                .watch = vkf_watch_quiet(&command->terminal.watch)};
  printf("%s\n\n```\n", _("For a report, paste all of this block:"));
  vkf_report_machine(devices);
  g_autoptr(GError) failure = NULL;
  /* One device's failure is no reason to spare the others. */
  for (guint i = 0; i < count && !g_cancellable_is_cancelled(self.watch.cancel); i++) {
    g_autofree char *index = g_strdup_printf("%u", i);
    GError *latest = NULL;
    if (!run_device(&self, &(VkfDeviceChoice){command->device ? command->device : index, command->no_fp64},
                    &latest)) {
      printf("\nFailed: %s\n", latest->message);
      g_clear_error(&failure);
      failure = latest;
    }
  }
  printf("```\n");
  if (!failure)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}
