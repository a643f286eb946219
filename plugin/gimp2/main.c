/* The procedures: what GIMP is told about them, and their arguments and results. */
#include "base/number.h"
#include "call.h"
#include "gimp2/fractal-layer.h"
#include "gimp2/layer-sink.h"
#include "gimp2/lowpoly-layer.h"
#include "gimp2/stored.h"
#include "lowpoly/style.h"

#define MOST_RESULTS 2

typedef struct {
  const char *name, *blurb, *help;
  const char *menu_label, *menu_path, *image_types;
  const GimpParamDef *arguments, *results;
  int argument_count, result_count;
  const VkfSettingTable *settings; /* if it takes any */
  /* `arguments` has them all, unless the call came from a menu. */
  gboolean (*run)(const GimpParam *arguments, gboolean complete, GimpParamData *results, GError **error);
} Procedure;

static VkfInvocation layer_invocation(const GimpParam *arguments) {
  return (VkfInvocation){.mode = (GimpRunMode)arguments[0].data.d_int32,
                         .image = arguments[1].data.d_image,
                         .drawable = arguments[2].data.d_drawable};
}

static gboolean run_filter(gboolean (*filter)(VkfInvocation *call, GError **error),
                           const GimpParam *arguments, gboolean complete, GimpParamData *results,
                           GError **error) {
  VkfInvocation call = layer_invocation(arguments);
  g_autoptr(VkfCall) keys = vkf_settings_new(&vkf_call_settings);
  call.keys = keys;
  call.settings = complete ? arguments[3].data.d_string : NULL;
  gboolean done = filter(&call, error);
  results[0].d_layer = call.layer;
  return done;
}

static gboolean run_layer(const GimpParam *arguments, gboolean complete, GimpParamData *results,
                          GError **error) {
  return run_filter(vkf_fractal_layer_run, arguments, complete, results, error);
}

static gboolean run_lowpoly(const GimpParam *arguments, gboolean complete, GimpParamData *results,
                            GError **error) {
  return run_filter(vkf_lowpoly_layer_run, arguments, complete, results, error);
}

static gboolean run_view(const GimpParam *arguments, gboolean complete, GimpParamData *results,
                         GError **error) {
  if (!complete)
    return run_layer(arguments, FALSE, results, error);
  g_autofree char *re = vkf_double_format(arguments[3].data.d_float);
  g_autofree char *im = vkf_double_format(arguments[4].data.d_float);
  g_autofree char *zoom = vkf_double_format(arguments[5].data.d_float);
  int limit = arguments[6].data.d_int32;
  g_autofree char *iterations = limit ? g_strdup_printf("%d", limit) : g_strdup("auto");
  const char *settings = arguments[7].data.d_string;
  /* A new line, so that a comment at the end of the settings cannot swallow the numbers. */
  g_autofree char *words = g_strdup_printf("%s \nre=%s im=%s zoom=%s iterations=%s", settings ? settings : "",
                                           re, im, zoom, iterations);
  GimpParam joined[] = {arguments[0], arguments[1], arguments[2], {GIMP_PDB_STRING, {.d_string = words}}};
  return run_layer(joined, TRUE, results, error);
}

static gboolean run_new(const GimpParam *arguments, gboolean complete, GimpParamData *results,
                        GError **error) {
  VkfInvocation call = {.mode = (GimpRunMode)arguments[0].data.d_int32, .new_image = TRUE};
  g_autoptr(VkfCall) keys = vkf_settings_new(&vkf_call_settings);
  call.keys = keys;
  if (complete) {
    call.size = (VkfSize){arguments[1].data.d_int32, arguments[2].data.d_int32};
    call.settings = arguments[3].data.d_string;
  }
  gboolean done = vkf_fractal_layer_run(&call, error);
  results[0].d_image = call.image;
  results[1].d_layer = call.layer;
  return done;
}

static gboolean run_get_settings(const GimpParam *arguments, G_GNUC_UNUSED gboolean complete,
                                 GimpParamData *results, GError **error) {
  VkfInvocation call = layer_invocation(arguments);
  VkfTarget target;
  g_autoptr(VkfScene) scene = vkf_target_find(&target, call.image, call.drawable, FALSE, error)
                                  ? vkf_layer_scene(target.layer, error)
                                  : NULL;
  results[0].d_string = scene ? vkf_scene_to_string(scene) : NULL;
  return scene != NULL;
}

#define RUN_MODE                                                                                             \
  {                                                                                                          \
    GIMP_PDB_INT32, "run-mode",                                                                              \
        "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }"               \
  }
#define IMAGE                                                                                                \
  { GIMP_PDB_IMAGE, "image", "The image" }
#define ANCHOR                                                                                               \
  { GIMP_PDB_DRAWABLE, "drawable", "The new layer goes above this one; -1 puts it on top" }
#define SETTINGS                                                                                             \
  { GIMP_PDB_STRING, "settings", "key=value words, such as \"re=-0.7453 im=0.1127 zoom=300 gradient=Ember\"" }
#define NEW_LAYER                                                                                            \
  { GIMP_PDB_LAYER, "layer", "The new layer" }

static const GimpParamDef layer_arguments[] = {RUN_MODE, IMAGE, ANCHOR, SETTINGS};
static const GimpParamDef view_arguments[] = {
    RUN_MODE,
    IMAGE,
    ANCHOR,
    {GIMP_PDB_FLOAT, "re", "The real part of the view's center"},
    {GIMP_PDB_FLOAT, "im", "The imaginary part of the view's center"},
    {GIMP_PDB_FLOAT, "zoom", "The view is 4/zoom high"},
    {GIMP_PDB_INT32, "iterations", "The iteration limit; 0 is automatic"},
    SETTINGS,
};
static const GimpParamDef new_arguments[] = {
    RUN_MODE, {GIMP_PDB_INT32, "width", "In pixels"}, {GIMP_PDB_INT32, "height", "In pixels"}, SETTINGS};
static const GimpParamDef get_arguments[] = {
    RUN_MODE, IMAGE, {GIMP_PDB_DRAWABLE, "drawable", "A fractal layer"}};
static const GimpParamDef lowpoly_arguments[] = {
    RUN_MODE,
    IMAGE,
    {GIMP_PDB_DRAWABLE, "drawable", "The picture; -1 takes the visible image"},
    {GIMP_PDB_STRING, "settings", "key=value words, such as \"points=3000 outline=1\""},
};
static const GimpParamDef layer_results[] = {NEW_LAYER};
static const GimpParamDef new_results[] = {{GIMP_PDB_IMAGE, "image", "The new image"}, NEW_LAYER};
static const GimpParamDef get_results[] = {{GIMP_PDB_STRING, "settings", "The layer's whole scene"}};

#define SIGNATURE(in, out)                                                                                   \
  .arguments = (in), .argument_count = G_N_ELEMENTS(in), .results = (out), .result_count = G_N_ELEMENTS(out)

static const Procedure procedures[] = {
    {"plug-in-vkfractal", N_("Explore a fractal and render it as a new layer"),
     "Adds a fractal layer as one undo step. It fills the image, or covers the selection's bounds and takes "
     "the selection as its mask. For example: (plug-in-vkfractal RUN-NONINTERACTIVE image -1 \"re=-0.7453 "
     "im=0.1127 zoom=300\")",
     N_("_vkfractal..."), "<Image>/Filters/Render/Fractals", "*", SIGNATURE(layer_arguments, layer_results),
     .settings = &vkf_scene_settings, .run = run_layer},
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
    {"plug-in-vkfractal-lowpoly", N_("Redraw the layer as a new layer of triangles"),
     "Adds a low-poly picture of the drawable above it, as one undo step. The layer fills the image, or "
     "covers the selection's bounds and takes the selection as its mask.",
     N_("_Low Poly..."), "<Image>/Filters/Artistic", "*", SIGNATURE(lowpoly_arguments, layer_results),
     .settings = &vkf_style_settings, .run = run_lowpoly},
};

static char *help_of(const Procedure *procedure) {
  if (!procedure->settings)
    return g_strdup(procedure->help);
  g_autofree char *own_keys = vkf_settings_help(procedure->settings);
  g_autofree char *call_keys = vkf_settings_help(&vkf_call_settings);
  return g_strconcat(procedure->help, "\n\nSettings are key=value words with shell quoting. Later words win",
                     procedure->settings == &vkf_scene_settings ? ", and load=FILE reads a scene file" : "",
                     ". A non-interactive call starts from these defaults:\n", own_keys, call_keys, NULL);
}

static void query(void) {
  for (const Procedure *it = procedures; it < procedures + G_N_ELEMENTS(procedures); it++) {
    g_autofree char *help = help_of(it);
    gimp_install_procedure(it->name, it->blurb, help, "The vkfractal authors", "GPL-3.0-or-later", "2026",
                           it->menu_label, it->image_types, GIMP_PLUGIN, it->argument_count, it->result_count,
                           it->arguments, it->results);
    if (it->menu_path)
      gimp_plugin_menu_register(it->name, it->menu_path);
  }
  gimp_plugin_domain_register(GETTEXT_PACKAGE, VKF_LOCALE_DIR);
}

static GimpPDBStatusType status_of(const GError *error) {
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return GIMP_PDB_CANCEL;
  return g_error_matches(error, VKF_ERROR, VKF_ERROR_INPUT) ? GIMP_PDB_CALLING_ERROR
                                                            : GIMP_PDB_EXECUTION_ERROR;
}

/* They may come from any thread, and only the main one may talk to GIMP. */
static void queue_warning(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                          const char *message, void *queue) {
  g_async_queue_push(queue, g_strdup(message));
}

static gboolean run_with_warnings(const Procedure *procedure, int count, const GimpParam *arguments,
                                  GimpParamData *results, GError **error) {
  g_autoptr(GAsyncQueue) warnings = g_async_queue_new();
  guint handler = g_log_set_handler(G_LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, queue_warning, warnings);
  gboolean done = procedure->run(arguments, count == procedure->argument_count, results, error);
  g_log_remove_handler(G_LOG_DOMAIN, handler);
  for (char *warning = NULL; (warning = g_async_queue_try_pop(warnings)); g_free(warning))
    gimp_message(warning);
  return done;
}

static void run(const char *name, int count, const GimpParam *arguments, int *value_count,
                GimpParam **values) {
  /* libgimp reads the values after this returns, and then the process ends. */
  static GimpParam returned[1 + MOST_RESULTS];
  const Procedure *procedure = procedures;
  while (strcmp(procedure->name, name) != 0)
    procedure++;
  bindtextdomain(GETTEXT_PACKAGE, VKF_LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);

  GimpParamData results[MOST_RESULTS];
  g_autoptr(GError) error = NULL;
  gboolean done = run_with_warnings(procedure, count, arguments, results, &error);
  GimpPDBStatusType status = done ? GIMP_PDB_SUCCESS : status_of(error);
  returned[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = status}};
  *values = returned;
  *value_count = 1;
  for (int i = 0; done && i < procedure->result_count; i++)
    returned[(*value_count)++] = (GimpParam){procedure->results[i].type, results[i]};
  if (error && status != GIMP_PDB_CANCEL)
    returned[(*value_count)++] =
        (GimpParam){GIMP_PDB_STRING, {.d_string = g_utf8_make_valid(error->message, -1)}};
}

int main(int argc, char **argv) {
  /* Loading babl's cache and GEGL's operations, of which none is used, takes longer than most renders. */
  g_setenv("BABL_INHIBIT_CACHE", "1", TRUE);
  g_setenv("GEGL_PATH", "", TRUE);
  static const GimpPlugInInfo info = {.query_proc = query, .run_proc = run};
  return gimp_main(&info, argc, argv);
}
