/* The procedures, as GIMP 2.10 installs and calls them. */
#include "procedures.h"

static const GimpPDBArgType types[] = {
    [VKF_VALUE_RUN_MODE] = GIMP_PDB_INT32,     [VKF_VALUE_IMAGE] = GIMP_PDB_IMAGE,
    [VKF_VALUE_DRAWABLES] = GIMP_PDB_DRAWABLE, [VKF_VALUE_LAYER] = GIMP_PDB_LAYER,
    [VKF_VALUE_INTEGER] = GIMP_PDB_INT32,      [VKF_VALUE_REAL] = GIMP_PDB_FLOAT,
    [VKF_VALUE_TEXT] = GIMP_PDB_STRING,
};

static GimpParamDef *describe(const VkfValue *values, int count) {
  GimpParamDef *definitions = g_new(GimpParamDef, count);
  for (int i = 0; i < count; i++)
    definitions[i] = (GimpParamDef){types[values[i].type], (char *)values[i].name, (char *)values[i].blurb};
  return definitions;
}

static void query(void) {
  for (const VkfProcedure *it = vkf_procedures(); it->name; it++) {
    g_autofree char *help = vkf_procedure_help(it);
    g_autofree GimpParamDef *arguments = describe(it->arguments, it->argument_count);
    g_autofree GimpParamDef *results = describe(it->results, it->result_count);
    gimp_install_procedure(it->name, it->blurb, help, VKF_ATTRIBUTION, it->menu_label, it->image_types,
                           GIMP_PLUGIN, it->argument_count, it->result_count, arguments, results);
    if (it->menu_path)
      gimp_plugin_menu_register(it->name, it->menu_path);
  }
  gimp_plugin_domain_register(GETTEXT_PACKAGE, bindtextdomain(GETTEXT_PACKAGE, NULL));
}

/* Images, items and whole numbers are all 32-bit integers here. */
static void take(VkfInvocation *call, const VkfValue *value, GimpParamData data) {
  if (value->type == VKF_VALUE_DRAWABLES)
    g_array_append_vals(call->drawables, &data.d_drawable, data.d_drawable != VKF_NONE);
  else if (value->type == VKF_VALUE_TEXT)
    VKF_VALUE_MEMBER(char *, value, call) = g_strdup(data.d_string);
  else if (value->type == VKF_VALUE_REAL)
    VKF_VALUE_MEMBER(double, value, call) = data.d_float;
  else
    VKF_VALUE_MEMBER(gint32, value, call) = data.d_int32;
}

static GimpParam give(VkfInvocation *call, const VkfValue *value) {
  return (GimpParam){types[value->type],
                     value->type == VKF_VALUE_TEXT
                         ? (GimpParamData){.d_string = g_strdup(VKF_VALUE_MEMBER(char *, value, call))}
                         : (GimpParamData){.d_int32 = VKF_VALUE_MEMBER(gint32, value, call)}};
}

static void run(const char *name, int count, const GimpParam *arguments, int *value_count,
                GimpParam **values) {
  /* libgimp reads the values after this returns, and then the process ends. */
  static GimpParam returned[1 + VKF_MOST_RESULTS];
  const VkfProcedure *procedure = vkf_procedure_find(name);
  gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
  g_auto(VkfInvocation) call = vkf_invocation_new();
  /* From a menu, only the leading ones arrive. */
  for (int i = 0; i < MIN(count, procedure->argument_count); i++)
    take(&call, &procedure->arguments[i], arguments[i].data);

  g_autoptr(GError) error = NULL;
  GimpPDBStatusType status = vkf_procedure_run(procedure, &call, &error);
  returned[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = status}};
  *values = returned;
  *value_count = 1;
  for (int i = 0; status == GIMP_PDB_SUCCESS && i < procedure->result_count; i++)
    returned[(*value_count)++] = give(&call, &procedure->results[i]);
  if (error)
    returned[(*value_count)++] = (GimpParam){GIMP_PDB_STRING, {.d_string = g_strdup(error->message)}};
}

int main(int argc, char **argv) {
  static const GimpPlugInInfo info = {.query_proc = query, .run_proc = run};
  vkf_procedures_init();
  return gimp_main(&info, argc, argv);
}
