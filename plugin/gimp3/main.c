/* The procedures, as GIMP 3 installs and calls them. */
#include "procedures.h"

#define FLAGS G_PARAM_READWRITE

static void take(VkfInvocation *call, const VkfValue *value, const GValue *given) {
  switch (value->type) {
  case VKF_VALUE_RUN_MODE:
    VKF_VALUE_MEMBER(int, value, call) = g_value_get_enum(given);
    break;
  case VKF_VALUE_IMAGE:
  case VKF_VALUE_LAYER:
    VKF_VALUE_MEMBER(void *, value, call) = g_value_get_object(given);
    break;
  case VKF_VALUE_DRAWABLES:
    for (const VkfItem *drawable = g_value_get_boxed(given); drawable && *drawable; drawable++)
      g_array_append_vals(call->drawables, drawable, 1);
    break;
  case VKF_VALUE_INTEGER:
    VKF_VALUE_MEMBER(int, value, call) = g_value_get_int(given);
    break;
  case VKF_VALUE_REAL:
    VKF_VALUE_MEMBER(double, value, call) = g_value_get_double(given);
    break;
  case VKF_VALUE_TEXT:
    VKF_VALUE_MEMBER(char *, value, call) = g_value_dup_string(given);
    break;
  }
}

static GimpValueArray *run(GimpProcedure *installed, const GimpValueArray *arguments) {
  const VkfProcedure *procedure = vkf_procedure_find(gimp_procedure_get_name(installed));
  gimp_plug_in_set_pdb_error_handler(gimp_procedure_get_plug_in(installed), GIMP_PDB_ERROR_HANDLER_PLUGIN);
  g_auto(VkfInvocation) call = vkf_invocation_new();
  for (int i = 0; i < procedure->argument_count; i++)
    take(&call, &procedure->arguments[i], gimp_value_array_index(arguments, i));

  GError *error = NULL;
  GimpPDBStatusType status = vkf_procedure_run(procedure, &call, &error);
  GimpValueArray *values = gimp_procedure_new_return_values(installed, status, error);
  for (int i = 0; status == GIMP_PDB_SUCCESS && i < procedure->result_count; i++) {
    const VkfValue *result = &procedure->results[i];
    GValue *value = gimp_value_array_index(values, 1 + i);
    if (result->type == VKF_VALUE_TEXT)
      g_value_set_string(value, VKF_VALUE_MEMBER(char *, result, &call));
    else
      g_value_set_object(value, VKF_VALUE_MEMBER(void *, result, &call));
  }
  return values;
}

/* libgimp's own procedures replace an interactive call's arguments with those of the last one. */
typedef GimpProcedure VkfGimpProcedure;
typedef GimpProcedureClass VkfGimpProcedureClass;
static GType vkf_gimp_procedure_get_type(void);
G_DEFINE_TYPE(VkfGimpProcedure, vkf_gimp_procedure, GIMP_TYPE_PROCEDURE)

static void vkf_gimp_procedure_class_init(VkfGimpProcedureClass *class) {
  class->run = run;
}

static void vkf_gimp_procedure_init(G_GNUC_UNUSED VkfGimpProcedure *self) {
}

/* Any number is let through, for the settings' own messages. */
static void add_argument(GimpProcedure *procedure, const VkfValue *value) {
  g_auto(VkfInvocation) usual = vkf_invocation_new();
  const char *name = value->name, *blurb = value->blurb;
  if (value->type == VKF_VALUE_RUN_MODE)
    gimp_procedure_add_enum_argument(procedure, name, name, blurb, GIMP_TYPE_RUN_MODE,
                                     GIMP_RUN_NONINTERACTIVE, FLAGS);
  else if (value->type == VKF_VALUE_IMAGE)
    gimp_procedure_add_image_argument(procedure, name, name, blurb, FALSE, FLAGS);
  else if (value->type == VKF_VALUE_DRAWABLES)
    gimp_procedure_add_core_object_array_argument(procedure, name, name, blurb, GIMP_TYPE_DRAWABLE,
                                                  FLAGS | GIMP_PARAM_NO_VALIDATE);
  else if (value->type == VKF_VALUE_INTEGER)
    gimp_procedure_add_int_argument(procedure, name, name, blurb, G_MININT, G_MAXINT,
                                    VKF_VALUE_MEMBER(int, value, &usual), FLAGS);
  else if (value->type == VKF_VALUE_REAL)
    gimp_procedure_add_double_argument(procedure, name, name, blurb, -G_MAXDOUBLE, G_MAXDOUBLE,
                                       VKF_VALUE_MEMBER(double, value, &usual), FLAGS);
  else
    gimp_procedure_add_string_argument(procedure, name, name, blurb, "", FLAGS);
}

static void add_result(GimpProcedure *procedure, const VkfValue *value) {
  if (value->type == VKF_VALUE_IMAGE)
    gimp_procedure_add_image_return_value(procedure, value->name, value->name, value->blurb, FALSE, FLAGS);
  else if (value->type == VKF_VALUE_LAYER)
    gimp_procedure_add_layer_return_value(procedure, value->name, value->name, value->blurb, TRUE, FLAGS);
  else
    gimp_procedure_add_string_return_value(procedure, value->name, value->name, value->blurb, "", FLAGS);
}

static GimpProcedure *create_procedure(GimpPlugIn *plug_in, const char *name) {
  const VkfProcedure *it = vkf_procedure_find(name);
  if (!it)
    return NULL;
  GimpProcedure *procedure = g_object_new(vkf_gimp_procedure_get_type(), "plug-in", plug_in, "name", name,
                                          "procedure-type", GIMP_PDB_PROC_TYPE_PLUGIN, NULL);
  for (int i = 0; i < it->argument_count; i++)
    add_argument(procedure, &it->arguments[i]);
  for (int i = 0; i < it->result_count; i++)
    add_result(procedure, &it->results[i]);
  g_autofree char *help = vkf_procedure_help(it);
  gimp_procedure_set_documentation(procedure, _(it->blurb), help, name);
  gimp_procedure_set_attribution(procedure, VKF_ATTRIBUTION);
  gimp_procedure_set_image_types(procedure, it->image_types);
  gimp_procedure_set_sensitivity_mask(procedure, it->image_types ? GIMP_PROCEDURE_SENSITIVE_NO_DRAWABLES |
                                                                       GIMP_PROCEDURE_SENSITIVE_DRAWABLE |
                                                                       GIMP_PROCEDURE_SENSITIVE_DRAWABLES
                                                                 : GIMP_PROCEDURE_SENSITIVE_ALWAYS);
  if (it->menu_path) {
    gimp_procedure_set_menu_label(procedure, _(it->menu_label));
    gimp_procedure_add_menu_path(procedure, it->menu_path);
  }
  return procedure;
}

static GList *query_procedures(G_GNUC_UNUSED GimpPlugIn *plug_in) {
  GList *names = NULL;
  for (const VkfProcedure *it = vkf_procedures(); it->name; it++)
    names = g_list_append(names, g_strdup(it->name));
  return names;
}

typedef GimpPlugIn VkfPlugIn;
typedef GimpPlugInClass VkfPlugInClass;
static GType vkf_plug_in_get_type(void);
G_DEFINE_TYPE(VkfPlugIn, vkf_plug_in, GIMP_TYPE_PLUG_IN)

static void vkf_plug_in_class_init(VkfPlugInClass *class) {
  class->query_procedures = query_procedures;
  class->create_procedure = create_procedure;
  /* It would look for the translations beside the plug-in, but the commands share them. */
  class->set_i18n = NULL;
}

static void vkf_plug_in_init(G_GNUC_UNUSED VkfPlugIn *self) {
}

int main(int argc, char **argv) {
  vkf_procedures_init();
  /* libgimp cannot receive a parasite before this type exists. */
  g_type_ensure(GIMP_TYPE_PARASITE);
  return gimp_main(vkf_plug_in_get_type(), argc, argv);
}
