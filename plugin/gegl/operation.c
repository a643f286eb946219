/* vkfractal:fractal, the GEGL operation. It runs in its host's process, so it fails only by passing its input
 * on, with a message. */
#include "base/lock.h"
#include "formats.h"
#include "gegl/picture.h"
#include "gegl/properties.h"

#include <gegl-plugin.h>

typedef struct {
  GeglOperationFilter parent;
  GMutex mutex;            /* guards the rest */
  GHashTable *values;      /* a GValue for each GParamSpec */
  VkfLivePicture *picture; /* the last one */
  gulong dialog;           /* the last one that was told anything */
} VkfOperation;

typedef GeglOperationFilterClass VkfOperationClass;
static GType vkf_operation_get_type(void);
G_DEFINE_TYPE(VkfOperation, vkf_operation, GEGL_TYPE_OPERATION_FILTER)

/* Properties */

static void free_value(void *value) {
  g_value_unset(value);
  g_free(value);
}

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value, GParamSpec *spec) {
  VkfOperation *self = (VkfOperation *)object;
  GValue *copy = g_value_init(g_new0(GValue, 1), spec->value_type);
  g_value_copy(value, copy);
  VKF_LOCK_SCOPE(&self->mutex);
  g_hash_table_insert(self->values, spec, copy);
}

static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value, GParamSpec *spec) {
  VkfOperation *self = (VkfOperation *)object;
  VKF_LOCK_SCOPE(&self->mutex);
  const GValue *kept = g_hash_table_lookup(self->values, spec);
  g_value_copy(kept ? kept : g_param_spec_get_default_value(spec), value);
}

/* Messages */

typedef struct {
  GWeakRef operation;
  char *message;
} Notice;

/* This also has GIMP draw the filter again, so that a picture that failed halfway does not stay half. */
static gboolean show_notice(void *data) {
  Notice *notice = data;
  g_autoptr(GObject) operation = g_weak_ref_get(&notice->operation);
  g_autofree char *shown = NULL;
  if (operation)
    g_object_get(operation, VKF_ERROR_PROPERTY, &shown, NULL);
  if (operation && g_strcmp0(shown, notice->message) != 0)
    g_object_set(operation, VKF_ERROR_PROPERTY, notice->message, NULL);
  g_weak_ref_clear(&notice->operation);
  g_free(notice->message);
  g_free(notice);
  return G_SOURCE_REMOVE;
}

static gulong find_dialog(GeglOperation *operation) {
  return g_signal_handler_find(operation->node, G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DETAIL,
                               g_signal_lookup("notify", G_TYPE_OBJECT),
                               g_quark_from_string(VKF_ERROR_PROPERTY), NULL, NULL, NULL);
}

static gboolean is_new_dialog(VkfOperation *self, gulong dialog) {
  VKF_LOCK_SCOPE(&self->mutex);
  gboolean is_new = dialog && dialog != self->dialog;
  self->dialog = dialog;
  return is_new;
}

static void tell(GeglOperation *operation, const VkfPainted *painted) {
  /* GIMP shows GEGL's messages to the user. In the dialog, each half-typed word would open a window. */
  gulong dialog = find_dialog(operation);
  if (painted->is_news && !dialog)
    g_log("GEGL", G_LOG_LEVEL_MESSAGE, "vkfractal:fractal: %s", painted->message);
  const char *message = painted->message ? painted->message : "";
  g_autofree char *shown = NULL;
  g_object_get(operation, VKF_ERROR_PROPERTY, &shown, NULL);
  /* GIMP hides an empty message only once it changes, as from one kind of nothing to the other. */
  if (is_new_dialog((VkfOperation *)operation, dialog) && !painted->message)
    message = shown ? NULL : "";
  else if (g_str_equal(shown ? shown : "", message))
    return;
  /* Later, since a property must not change while the graph is being processed. */
  Notice *notice = g_new(Notice, 1);
  g_weak_ref_init(&notice->operation, operation);
  notice->message = g_strdup(message);
  g_idle_add(show_notice, notice);
}

/* Processing */

static const Babl *input_format(GeglOperation *operation) {
  const Babl *format = gegl_operation_get_source_format(operation, "input");
  return format ? format : babl_format("R'G'B'A u8");
}

static void prepare(GeglOperation *operation) {
  const Babl *format = input_format(operation);
  gegl_operation_set_format(operation, "input", format);
  gegl_operation_set_format(operation, "output", vkf_format_for_own_colors(format).babl);
}

/* With no input at all, the size is that of the command line. */
static GeglRectangle get_bounding_box(GeglOperation *operation) {
  const GeglRectangle *bounds = gegl_operation_source_get_bounding_box(operation, "input");
  return bounds ? *bounds : (GeglRectangle){0, 0, 1920, 1080};
}

static VkfLivePicture *current_picture(VkfOperation *self) {
  GeglOperation *operation = GEGL_OPERATION(self);
  VkfOrder order = {.bounds = get_bounding_box(operation), .format = input_format(operation)};
  vkf_properties_read(G_OBJECT(self), &order);
  VkfLivePicture *picture = vkf_live_picture_get(&order);
  g_autoptr(VkfLivePicture) older = NULL;
  VKF_LOCK_SCOPE(&self->mutex);
  older = self->picture;
  self->picture = vkf_live_picture_ref(picture);
  return picture;
}

/* It asks for the picture again, since the properties may have changed meanwhile. */
static gboolean show_scene(void *data) {
  GWeakRef *reference = data;
  g_autoptr(GObject) operation = g_weak_ref_get(reference);
  g_weak_ref_clear(reference);
  g_free(reference);
  if (!operation || !GEGL_OPERATION(operation)->node)
    return G_SOURCE_REMOVE;
  g_autoptr(VkfLivePicture) picture = current_picture((VkfOperation *)operation);
  if (vkf_live_picture_scene(picture))
    vkf_properties_follow(operation, vkf_live_picture_scene(picture));
  return G_SOURCE_REMOVE;
}

static void update_dialog(GeglOperation *operation) {
  GWeakRef *reference = g_new(GWeakRef, 1);
  g_weak_ref_init(reference, operation);
  g_idle_add_full(G_PRIORITY_HIGH_IDLE, show_scene, reference, NULL);
}

static gboolean process(GeglOperation *operation, GeglOperationContext *context, const char *pad,
                        const GeglRectangle *area, G_GNUC_UNUSED int level) {
  g_autoptr(VkfLivePicture) picture = current_picture((VkfOperation *)operation);
  VkfPainted painted = vkf_live_picture_paint(picture, area);
  tell(operation, &painted);
  g_free(painted.message);
  if (find_dialog(operation))
    update_dialog(operation);
  /* Or the next operation would work in place. */
  if (painted.buffer)
    gegl_object_set_has_forked(G_OBJECT(painted.buffer));
  gegl_operation_context_set_object(context, pad,
                                    painted.buffer ? G_OBJECT(painted.buffer)
                                                   : gegl_operation_context_get_object(context, "input"));
  return TRUE;
}

/* The type and its module */

static void vkf_operation_init(VkfOperation *self) {
  g_mutex_init(&self->mutex);
  self->values = g_hash_table_new_full(NULL, NULL, NULL, free_value);
}

static void finalize(GObject *object) {
  VkfOperation *self = (VkfOperation *)object;
  g_clear_pointer(&self->picture, vkf_live_picture_unref);
  g_hash_table_unref(self->values);
  g_mutex_clear(&self->mutex);
  G_OBJECT_CLASS(vkf_operation_parent_class)->finalize(object);
}

static void vkf_operation_class_init(VkfOperationClass *class) {
  GObjectClass *object = G_OBJECT_CLASS(class);
  object->set_property = set_property;
  object->get_property = get_property;
  object->finalize = finalize;
  g_autoptr(GPtrArray) specs = vkf_properties_new();
  for (guint i = 0; i < specs->len; i++)
    g_object_class_install_property(object, 1 + i, specs->pdata[i]);

  GeglOperationClass *operation = GEGL_OPERATION_CLASS(class);
  operation->prepare = prepare;
  operation->get_bounding_box = get_bounding_box;
  operation->process = process;
  operation->threaded = FALSE;
  operation->cache_policy = GEGL_CACHE_POLICY_NEVER;
  /* It has no op-version: GIMP discards a saved filter whose version differs. */
  gegl_operation_class_set_keys(operation, "name", "vkfractal:fractal", "title", _("Live Fractal"),
                                "categories", "render:fractal", "position-dependent", "true", "license",
                                "GPL3+", "description", _("Fill the layer with a vkfractal scene"),
                                "gimp:menu-path", "<Image>/Filters/Render/Fractals", "gimp:menu-label",
                                _("Live Fractal (vkfractal)..."), NULL);
}

G_MODULE_EXPORT const char *g_module_check_init(GModule *module);
G_MODULE_EXPORT const GeglModuleInfo *gegl_module_query(GTypeModule *module);
G_MODULE_EXPORT gboolean gegl_module_register(GTypeModule *module);

/* Never unloaded: a thread that was left behind may still run its code. */
const char *g_module_check_init(GModule *module) {
  g_module_make_resident(module);
  return NULL;
}

const GeglModuleInfo *gegl_module_query(G_GNUC_UNUSED GTypeModule *module) {
  static const GeglModuleInfo info = {GEGL_MODULE_ABI_VERSION};
  return &info;
}

/* It may be installed both for the user and for all; the first one counts. */
gboolean gegl_module_register(G_GNUC_UNUSED GTypeModule *module) {
  if (!g_type_from_name("VkfOperation")) {
    vkf_translations_init();
    g_type_ensure(vkf_operation_get_type());
  }
  return TRUE;
}
