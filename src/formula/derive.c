/* Derivatives, as more nodes of the graph. Each is along one real direction, so that conjugates, parts and
 * folds need no special care. */
#include "formula/program.h"

static int sum(VkfGraph *graph, int a, int b) {
  return a == VKF_NODE_ZERO ? b : b == VKF_NODE_ZERO ? a : vkf_graph_binary(graph, VKF_OP_ADD, a, b);
}

static int product(VkfGraph *graph, int a, int b) {
  if (a == VKF_NODE_ZERO || b == VKF_NODE_ZERO)
    return VKF_NODE_ZERO;
  return a == VKF_NODE_ONE ? b : b == VKF_NODE_ONE ? a : vkf_graph_binary(graph, VKF_OP_MULTIPLY, a, b);
}

static int linear(VkfGraph *graph, VkfOp op, int a) {
  return a == VKF_NODE_ZERO ? a : vkf_graph_unary(graph, op, a);
}

/* `slopes` has those of the nodes before `at`. */
static int slope_of(VkfGraph *graph, int at, const int *slopes) {
  VkfNode node = *vkf_graph_node(graph, at);
  int a = node.operands[0], b = node.operands[1], da = slopes[a], db = slopes[b];
  switch (node.op) {
  case VKF_OP_ADD:
    return sum(graph, da, db);
  case VKF_OP_MULTIPLY: {
    int first = product(graph, da, b);
    return sum(graph, first, product(graph, a, db));
  }
  case VKF_OP_DIVIDE:
    return vkf_graph_binary(graph, VKF_OP_DIVIDE,
                            sum(graph, da, linear(graph, VKF_OP_NEGATE, product(graph, at, db))), b);
  case VKF_OP_FOLD_REAL:
  case VKF_OP_FOLD_IMAGINARY:
    return vkf_graph_binary(graph, node.op, da, b);
  case VKF_OP_EXP:
    return product(graph, at, da);
  case VKF_OP_LOG:
    return vkf_graph_binary(graph, VKF_OP_DIVIDE, da, a);
  case VKF_OP_SQRT:
    return vkf_graph_binary(graph, VKF_OP_DIVIDE, da, sum(graph, at, at));
  case VKF_OP_SIN:
    return product(graph, at + 1, da);
  case VKF_OP_COS:
    return linear(graph, VKF_OP_NEGATE, product(graph, b, da));
  case VKF_OP_TAN:
    return vkf_graph_binary(graph, VKF_OP_DIVIDE,
                            vkf_graph_binary(graph, VKF_OP_DIVIDE, da, node.operands[2]), node.operands[2]);
  case VKF_OP_SLACK:
    return da;
  case VKF_OP_CHOOSE:
    return vkf_graph_choose(graph, a, db, slopes[node.operands[2]]);
  case VKF_OP_UNLESS_ZERO:
    return vkf_graph_binary(graph, node.op, a, db);
  default:
    return linear(graph, node.op, da);
  }
}

/* The slope of `top` as `leaf` moves along `direction`. `*is_holomorphic` is cleared if it is not so. */
static int derive(VkfGraph *graph, int top, int leaf, int direction, gboolean *is_holomorphic) {
  g_autofree guint8 *carries = vkf_graph_new_flags(graph);
  carries[top] = TRUE;
  for (int at = top; at > leaf; at--)
    for (int i = 0; carries[at] && i < VKF_OPERANDS; i++)
      carries[vkf_graph_node(graph, at)->operands[i]] |=
          vkf_op_carriers(vkf_graph_node(graph, at)->op) >> i & 1;
  g_autofree int *slopes = g_new0(int, graph->nodes->len);
  slopes[leaf] = direction;
  for (int at = leaf + 1; at <= top; at++) {
    VkfNode node = *vkf_graph_node(graph, at);
    gboolean moves = FALSE;
    for (int i = 0; carries[at] && i < VKF_OPERANDS; i++)
      moves |= vkf_op_carriers(node.op) >> i & 1 && slopes[node.operands[i]] != VKF_NODE_ZERO;
    slopes[at] = moves ? slope_of(graph, at, slopes) : VKF_NODE_ZERO;
    if (moves && node.op >= VKF_OP_CONJUGATE && node.op <= VKF_OP_FOLD_IMAGINARY)
      *is_holomorphic = FALSE;
  }
  return slopes[top];
}

static void derive_both_ways(VkfGraph *graph, int top, int leaf, int slopes[2]) {
  gboolean is_holomorphic = TRUE;
  slopes[0] = derive(graph, top, leaf, VKF_NODE_ONE, &is_holomorphic);
  slopes[1] = is_holomorphic
                  ? linear(graph, VKF_OP_TURN, slopes[0])
                  : derive(graph, top, leaf, linear(graph, VKF_OP_TURN, VKF_NODE_ONE), &is_holomorphic);
}

static void derive_columns(VkfProgram *self, int top, int columns[VKF_MAX_COLUMNS]) {
  for (int v = 0; v <= self->variables; v++, columns += 2)
    derive_both_ways(&self->graph, top, v < self->variables ? self->state[v] : self->pixel, columns);
}

void vkf_program_derive(VkfProgram *self) {
  for (int v = 0; v < self->variables; v++)
    derive_both_ways(&self->graph, self->start[v], self->pixel, self->start_slopes[v]);
  for (guint i = 0; i < self->bodies->len; i++) {
    VkfBody *body = vkf_program_body(self, i);
    for (int v = 0; v < self->variables; v++)
      derive_columns(self, body->next[v], body->slopes[v]);
    for (int g = 0; g < self->gauges; g++)
      derive_columns(self, body->gauges[g].subject, body->gauges[g].slopes);
    gboolean unused = TRUE;
    for (int k = 0; self->is_conformal && k < 2; k++)
      body->bends[k] = derive(&self->graph, k ? body->bends[0] : body->slopes[0][0], self->state[0],
                              VKF_NODE_ONE, &unused);
  }
}
