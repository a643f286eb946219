#include "escape/render/self-check.h"

#include "escape/render/verify.h"
#include "gpu/cache.h"
#include "kind/request.h"

enum { FORMATS = VKF_NUMBERS_PERTURBED + 1, CHECKED_PIXELS = 32 };

/* Each is too fine for the format before it. */
static const char *const views[FORMATS] = {
    [VKF_NUMBERS_FP32] = "re=-0.75 im=0.2 zoom=12 iterations=200",
    [VKF_NUMBERS_FP64] = "re=0 im=1 zoom=1e10 iterations=200",
    [VKF_NUMBERS_PERTURBED] = "re=0 im=1 zoom=1e50 iterations=400",
};

typedef struct {
  GPtrArray *gpus;
  VkfNumbers numbers;
  gboolean is_wrong;
  GError *failure;
} FormatTrial;

static void *try_format(void *data) {
  FormatTrial *self = data;
  GPtrArray *gpus = vkf_gpus_share(self->gpus, &self->failure);
  g_autoptr(VkfRenderer) renderer = gpus ? vkf_renderer_new_on(gpus) : NULL;
  g_auto(VkfRequest) request = vkf_request_new(vkf_recipe_new(&vkf_escape_kind), NULL);
  vkf_words_apply(vkf_request_sink(&request), views[self->numbers], NULL);
  VkfRenderJob job = {.scene = vkf_as_scene(request.recipe),
                      .size = {16, 12},
                      .pixels = VKF_PIXELS_COUNTS,
                      .numbers = &self->numbers};
  VkfVerdict verdict;
  /* A pixel or two may be a matter of rounding. */
  self->is_wrong = renderer && vkf_verify(renderer, &job, CHECKED_PIXELS, &verdict, NULL, &self->failure) &&
                   verdict.wrong > verdict.agree / 8;
  return NULL;
}

/* All at once, since the time goes into compiling. */
static gboolean find_flaws(VkfGpu *gpu, guint8 *flaws, GError **error) {
  g_autoptr(GPtrArray) gpus = g_ptr_array_new();
  g_ptr_array_add(gpus, gpu);
  FormatTrial trials[FORMATS];
  GThread *threads[FORMATS] = {NULL};
  for (VkfNumbers numbers = 0; numbers <= VKF_NUMBERS_PERTURBED; numbers++) {
    trials[numbers] = (FormatTrial){gpus, numbers};
    if (numbers != VKF_NUMBERS_FP64 || vkf_gpu_info(gpu)->fp64)
      threads[numbers] = g_thread_new("vkf-self-check", try_format, &trials[numbers]);
  }
  gboolean ok = TRUE;
  for (int i = 0; i < FORMATS; i++) {
    if (threads[i])
      g_thread_join(threads[i]);
    *flaws |= (guint8)(trials[i].is_wrong << i);
    if (trials[i].failure) {
      g_propagate_error(ok ? error : NULL, trials[i].failure);
      ok = FALSE;
    }
  }
  return ok;
}

/* The other formats have stand-ins. */
static gboolean is_usable(const VkfDeviceInfo *device, GError **error) {
  return !(device->flaws & 1 << VKF_NUMBERS_PERTURBED) ||
         vkf_fail(error, VKF_ERROR_DEVICE_WRONG,
                  _("%s draws wrong pictures, and is not used. A newer driver may mend that."), device->name);
}

static void tell_of_flaws(const VkfDeviceInfo *device) {
  g_autoptr(GError) verdict = NULL;
  if (!is_usable(device, &verdict))
    g_message("%s", verdict->message);
  for (VkfNumbers numbers = 0; !verdict && numbers < VKF_NUMBERS_PERTURBED; numbers++)
    if (device->flaws & 1 << numbers)
      g_message(_("%s computes wrong in %s, so other numbers are used, which may be slower. A newer driver "
                  "may mend that."),
                device->name, vkf_numbers_name(numbers));
}

gboolean vkf_self_check(VkfGpu *gpu, GError **error) {
  const VkfDeviceInfo *device = vkf_gpu_info(gpu);
  g_autofree char *key = g_strdup_printf("%s\n%s\n%s\n%d %d", VKF_VERSION, device->name, device->driver,
                                         device->is_cpu, device->fp64);
  g_autoptr(GBytes) known = vkf_cache_load("check", key);
  guint8 flaws = known ? *(const guint8 *)g_bytes_get_data(known, NULL) : 0;
  if (!known && !find_flaws(gpu, &flaws, error))
    return FALSE;
  vkf_gpu_set_flaws(gpu, flaws);
  if (!known) {
    g_autoptr(GBytes) found = g_bytes_new(&flaws, sizeof flaws);
    vkf_cache_store("check", key, found);
    tell_of_flaws(device);
  }
  return is_usable(device, error);
}
