#include "procedures.h"

#include "base/number.h"
#include "layer/record.h"
#include "layer/redraw.h"
#include "layer/run.h"
#include "layer/target.h"
#include "lowpoly-layer.h"
#include "lowpoly/style.h"

static gboolean run_view(VkfInvocation *call, GError **error) {
  g_autofree char *re = vkf_double_format(call->re);
  g_autofree char *im = vkf_double_format(call->im);
  g_autofree char *zoom = vkf_double_format(call->zoom);
  g_autofree char *iterations = call->iterations ? g_strdup_printf("%d", call->iterations) : g_strdup("auto");
  g_autofree char *settings = call->settings;
  /* A new line, so that a comment at the end of the settings cannot swallow the numbers. */
  call->settings = g_strdup_printf("%s \nre=%s im=%s zoom=%s iterations=%s", settings ? settings : "", re, im,
                                   zoom, iterations);
  return vkf_fractal_layer_run(call, error);
}

static gboolean run_new(VkfInvocation *call, GError **error) {
  call->new_image = TRUE;
  return vkf_fractal_layer_run(call, error);
}

static gboolean run_get_settings(VkfInvocation *call, GError **error) {
  if (call->drawables->len > 1)
    return vkf_fail(error, VKF_ERROR_INPUT, _("expected one layer, not %u"), call->drawables->len);
  g_autoptr(GArray) targets = vkf_targets_find(call->image, call->drawables, FALSE, error);
  g_auto(VkfFractalRecord) record = {0};
  if (!targets || !vkf_fractal_record_read(&record, g_array_index(targets, VkfTarget, 0).layer, error))
    return FALSE;
  call->settings = vkf_scene_to_string(record.scene);
  return TRUE;
}

#if GIMP_MAJOR_VERSION == 2
#define DRAWABLE_NAME "drawable"
#define NO_DRAWABLE "-1"
#else
#define DRAWABLE_NAME "drawables"
#define NO_DRAWABLE "#()"
#endif

#define VALUE(type, member, name, blurb)                                                                     \
  { VKF_VALUE_##type, offsetof(VkfInvocation, member), (name), (blurb) }
#define RUN_MODE                                                                                             \
  VALUE(RUN_MODE, mode, "run-mode",                                                                          \
        "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }")
#define THE_IMAGE VALUE(IMAGE, image, "image", "The image")
#define DRAWABLE(blurb) VALUE(DRAWABLES, drawables, DRAWABLE_NAME, blurb)
#define ANCHOR DRAWABLE("The new layer goes above this; " NO_DRAWABLE " puts it on top")
#define SETTINGS(example) VALUE(TEXT, settings, "settings", "key=value words, such as \"" example "\"")
#define SCENE SETTINGS("re=-0.7453 im=0.1127 zoom=300 gradient=Ember")
#define NEW_LAYER VALUE(LAYER, layer, "layer", "The new layer")

static const VkfValue layer_arguments[] = {RUN_MODE, THE_IMAGE, ANCHOR, SCENE};
static const VkfValue view_arguments[] = {
    RUN_MODE,
    THE_IMAGE,
    ANCHOR,
    VALUE(REAL, re, "re", "The real part of the view's center"),
    VALUE(REAL, im, "im", "The imaginary part of the view's center"),
    VALUE(REAL, zoom, "zoom", "The view is 4/zoom high"),
    VALUE(INTEGER, iterations, "iterations", "The iteration limit; 0 is automatic"),
    SCENE,
};
static const VkfValue new_arguments[] = {RUN_MODE, VALUE(INTEGER, size.width, "width", "In pixels"),
                                         VALUE(INTEGER, size.height, "height", "In pixels"), SCENE};
static const VkfValue get_arguments[] = {RUN_MODE, THE_IMAGE, DRAWABLE("A fractal layer")};
static const VkfValue redraw_arguments[] = {RUN_MODE, THE_IMAGE, DRAWABLE("Not used")};
static const VkfValue lowpoly_arguments[] = {RUN_MODE, THE_IMAGE,
                                             DRAWABLE("The picture; " NO_DRAWABLE " takes the visible image"),
                                             SETTINGS("points=3000 outline=1")};
static const VkfValue layer_results[] = {NEW_LAYER};
static const VkfValue new_results[VKF_MOST_RESULTS] = {VALUE(IMAGE, image, "image", "The new image"),
                                                       NEW_LAYER};
static const VkfValue get_results[] = {VALUE(TEXT, settings, "settings", "The layer's whole scene")};

#define SIGNATURE(in, out)                                                                                   \
  .arguments = (in), .argument_count = G_N_ELEMENTS(in), .results = (out), .result_count = G_N_ELEMENTS(out)

const VkfProcedure vkf_procedures[] = {
    {"plug-in-vkfractal", N_("Explore a fractal and render it as a new layer"),
     "Adds a fractal layer as one undo step. It fills the image, or covers the selection's bounds and takes "
     "the selection as its mask. For example: (plug-in-vkfractal RUN-NONINTERACTIVE image " NO_DRAWABLE
     " \"re=-0.7453 "
     "im=0.1127 zoom=300\")",
     N_("_vkfractal..."), "<Image>/Filters/Render/Fractals", "*", SIGNATURE(layer_arguments, layer_results),
     .settings = &vkf_scene_settings, .run = vkf_fractal_layer_run},
    {"plug-in-vkfractal-view", N_("Render a fractal layer at a computed position"),
     "The same as plug-in-vkfractal, with the view given as numbers, which win over the settings. Numbers "
     "hold about 16 digits; give deeper locations as settings.",
     NULL, NULL, "*", SIGNATURE(view_arguments, layer_results), .settings = &vkf_scene_settings,
     .run = run_view},
    {"plug-in-vkfractal-new", N_("Explore a fractal and render it as a new image"),
     "Makes an RGB image with one fractal layer. A non-interactive call opens no window for it.",
     N_("_Fractal (vkfractal)..."), "<Image>/File/Create", NULL, SIGNATURE(new_arguments, new_results),
     .settings = &vkf_scene_settings, .run = run_new},
    {"plug-in-vkfractal-get-settings", N_("Get the scene of a fractal layer"),
     "Returns every setting of a layer that vkfractal made, as a string that the other procedures take. "
     "Append words to change some, and replace=true to redraw the layer.",
     NULL, NULL, "*", SIGNATURE(get_arguments, get_results), .run = run_get_settings},
    {"plug-in-vkfractal-redraw", N_("Redraw every fractal layer sharply at its present size"),
     "Redraws each fractal layer as it lies on the canvas, all as one undo step. Layers that are plainly "
     "painted on or are locked are left alone, and named in a warning. Any other that is not exactly as it "
     "was rendered stays beneath the new one, hidden.",
     N_("_Redraw All Fractal Layers"), "<Image>/Filters/Render/Fractals", "*", redraw_arguments,
     .argument_count = G_N_ELEMENTS(redraw_arguments), .run = vkf_redraw_all_run},
    {"plug-in-vkfractal-lowpoly", N_("Redraw the layer as a new layer of triangles"),
     "Adds a low-poly picture of the drawable above it, as one undo step. The layer fills the image, or "
     "covers the selection's bounds and takes the selection as its mask. With reopen=true, a low-poly layer "
     "stands for the drawable that it was made from, and its settings for the defaults.",
     N_("_Low Poly..."), "<Image>/Filters/Artistic", "*", SIGNATURE(lowpoly_arguments, layer_results),
     .settings = &vkf_style_settings, .run = vkf_lowpoly_layer_run},
    {NULL},
};

void vkf_procedures_init(void) {
  /* Loading babl's cache and GEGL's operations, of which none is used, takes longer than most renders. */
  g_setenv("BABL_INHIBIT_CACHE", "1", TRUE);
  g_setenv("GEGL_PATH", "", TRUE);
  vkf_translations_init();
}

const VkfProcedure *vkf_procedure_find(const char *name) {
  const VkfProcedure *procedure = vkf_procedures;
  while (procedure->name && !g_str_equal(procedure->name, name))
    procedure++;
  return procedure->name ? procedure : NULL;
}

char *vkf_procedure_help(const VkfProcedure *self) {
  if (!self->settings)
    return g_strdup(self->help);
  g_autofree char *own_keys = vkf_settings_help(self->settings);
  g_autofree char *call_keys = vkf_settings_help(&vkf_call_settings);
  return g_strconcat(self->help, "\n\nSettings are key=value words with shell quoting. Later words win",
                     self->settings == &vkf_scene_settings
                         ? ", load=FILE reads a scene file, entry=NAME picks one of a file's entries, and "
                           "blend=oklab or srgb sets how gradients blend"
                         : "",
                     ". A non-interactive call starts from these defaults:\n", own_keys, call_keys, NULL);
}

/* They may come from any thread, and only the main one may talk to GIMP. */
static void queue_warning(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                          const char *message, void *queue) {
  g_async_queue_push(queue, g_strdup(message));
}

GimpPDBStatusType vkf_procedure_run(const VkfProcedure *self, VkfInvocation *call, GError **error) {
  g_autoptr(GAsyncQueue) warnings = g_async_queue_new();
  g_autoptr(GError) failure = NULL;
  guint handler = g_log_set_handler(G_LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, queue_warning, warnings);
  gboolean done = self->run(call, &failure);
  g_log_remove_handler(G_LOG_DOMAIN, handler);
  for (char *warning = NULL; (warning = g_async_queue_try_pop(warnings)); g_free(warning))
    gimp_message(warning);
  if (done)
    return GIMP_PDB_SUCCESS;
  if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return GIMP_PDB_CANCEL;
  g_autofree char *message = g_utf8_make_valid(failure->message, -1);
  g_set_error_literal(error, failure->domain, failure->code, message);
  return g_error_matches(failure, VKF_ERROR, VKF_ERROR_INPUT) ? GIMP_PDB_CALLING_ERROR
                                                              : GIMP_PDB_EXECUTION_ERROR;
}
