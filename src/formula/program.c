#include "formula/program.h"

static int cost_of(const VkfProgram *self, guint8 *flags) {
  vkf_graph_flag_operands(&self->graph, flags);
  int cost = 0;
  for (int at = 0; at < (int)self->graph.nodes->len; at++) {
    VkfOp op = vkf_program_node(self, at)->op;
    if (!flags[at] || vkf_program_node(self, at)->pace == VKF_PER_PICTURE)
      continue;
    if (op == VKF_OP_EXP || op == VKF_OP_LOG || op == VKF_OP_SIN)
      cost += VKF_TRANSCENDENTAL_COST;
    else
      cost += op != VKF_OP_NEGATE && op != VKF_OP_REAL && op != VKF_OP_IMAGINARY && op != VKF_OP_STATE;
  }
  return cost;
}

/* A driver takes too long to compile more. */
static void check_cost(VkfProgram *self, VkfMistake *mistake) {
  g_autofree guint8 *of_start = vkf_graph_new_flags(&self->graph);
  for (int v = 0; v < self->variables; v++)
    of_start[self->start[v]] = TRUE;
  int total = cost_of(self, of_start);
  for (guint i = 0; i < self->bodies->len; i++) {
    g_autofree guint8 *flags = vkf_graph_new_flags(&self->graph);
    vkf_body_flag_values(self, vkf_program_body(self, i), flags);
    int cost = cost_of(self, flags);
    self->cost = MAX(self->cost, cost);
    total += cost;
  }
  if (total > VKF_MAX_COST)
    vkf_mistake_note(
        mistake, (VkfSpan){0, 0},
        _("a formula may have at most %d operations, with exp, log and the sines counting %d each, "
          "and this has %d"),
        VKF_MAX_COST, VKF_TRANSCENDENTAL_COST, total);
}

static void report(const char *code, const VkfMistake *mistake, GError **error) {
  if (mistake->span.end == 0) {
    vkf_fail(error, VKF_ERROR_INPUT, "%s", mistake->message);
    return;
  }
  int line = 1;
  const char *line_start = code, *place = code + mistake->span.start;
  for (const char *at = code; at < place; at++)
    if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
      line++;
      line_start = at + 1;
    }
  g_autofree char *faulty = g_strndup(place, (size_t)(mistake->span.end - mistake->span.start));
  g_autofree char *shown = g_strstrip(vkf_excerpt(faulty));
  g_autofree char *quoted = *shown ? g_strdup_printf(_(", at '%s'"), shown) : g_strdup("");
  vkf_fail(error, VKF_ERROR_INPUT, _("line %d, column %ld%s: %s"), line,
           g_utf8_pointer_to_offset(line_start, place) + 1, quoted, mistake->message);
}

static VkfProgram *compile(const char *code, gboolean is_color_code, VkfSpan *span, GError **error) {
  VkfMistake mistake = {0};
  g_autoptr(VkfProgram) self = g_atomic_rc_box_new0(VkfProgram);
  vkf_graph_init(&self->graph);
  self->bodies = g_array_new(FALSE, FALSE, sizeof(VkfBody));
  self->schedule = g_array_new(FALSE, FALSE, sizeof(guint8));
  g_autoptr(VkfParsed) parsed = vkf_parse(code, &mistake);
  if (parsed)
    (is_color_code ? vkf_program_check_colors : vkf_program_check)(self, parsed, &mistake);
  if (!mistake.message)
    check_cost(self, &mistake);
  if (!mistake.message && !is_color_code) {
    vkf_program_classify(self);
    vkf_program_derive(self);
  }
  if (!mistake.message)
    vkf_program_lay_out(self, &mistake);
  if (span)
    *span = mistake.span;
  if (mistake.message) {
    report(code, &mistake, error);
    g_free(mistake.message);
    return NULL;
  }
  return g_steal_pointer(&self);
}

VkfProgram *vkf_program_compile(const char *code, VkfSpan *span, GError **error) {
  return compile(code, FALSE, span, error);
}

VkfProgram *vkf_program_compile_colors(const char *code, GError **error) {
  return compile(code, TRUE, NULL, error);
}

const VkfProgram *vkf_program_ref(const VkfProgram *self) {
  return g_atomic_rc_box_acquire((void *)self);
}

static void clear(void *data) {
  VkfProgram *self = data;
  vkf_program_unref(self->colors);
  for (guint i = 0; i < self->bodies->len; i++) {
    for (VkfPurpose purpose = 0; purpose < VKF_PURPOSES; purpose++)
      g_clear_pointer(&vkf_program_body(self, i)->nodes[purpose], g_array_unref);
    g_clear_pointer(&vkf_program_body(self, i)->stored, g_array_unref);
  }
  g_clear_pointer(&self->uniforms, g_array_unref);
  g_clear_pointer(&self->stored_at_start, g_array_unref);
  for (VkfInput input = 0; input < VKF_INPUTS; input++)
    vkf_program_bind(self, input, NULL, NULL);
  g_array_unref(self->bodies);
  g_array_unref(self->schedule);
  vkf_graph_clear(&self->graph);
}

void vkf_program_unref(const VkfProgram *self) {
  if (self)
    g_atomic_rc_box_release_full((void *)self, clear);
}

void vkf_program_bind(VkfProgram *self, VkfInput input, const char *re, const char *im) {
  const char *parts[] = {re, im};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    g_free(self->inputs[input][i]);
    self->inputs[input][i] = g_strdup(parts[i]);
  }
}
