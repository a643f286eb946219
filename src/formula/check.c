/* From the tree to the graph. Statements leave no trace: each name stands for the node of its present value,
 * and an `if` chooses between the values that its branches leave. */
#include "formula/functions.h"
#include "formula/program.h"

// NOLINTBEGIN(misc-no-recursion): the depth is limited by the text's length and nesting.

enum { MAX_NAMES = 256, MAX_NODES = 8000, MAX_DECIMAL_EXPONENT = 200000, Z = 0 };

typedef struct {
  int of[MAX_NAMES];
} Values;

typedef struct {
  VkfProgram *program;
  VkfGraph *graph;
  VkfMistake *mistake;
  GPtrArray *names; /* all that are set anywhere */
  Values values;
  VkfBody *body; /* while its test is being built */
  int gauges;
  gboolean is_color_code;
} Checker;

static const char *const given_names[VKF_GIVEN] = {
    [VKF_GIVEN_Z] = "z", [VKF_GIVEN_COUNT] = "count", [VKF_GIVEN_FRACTION] = "fraction"};

static int input(const Checker *self, int which) {
  return vkf_graph_leaf(self->graph, VKF_OP_INPUT, which);
}

/* -1 if it is none. */
static int constant(const Checker *self, const char *name) {
  if (name[0] == 'p' && name[1] >= '1' && name[1] < '1' + VKF_PARAMETERS && !name[2])
    return input(self, VKF_INPUT_P1 + name[1] - '1');
  for (int v = 0; self->is_color_code && v < VKF_GIVEN; v++)
    if (g_str_equal(name, given_names[v]))
      return self->program->state[v];
  if (g_str_equal(name, "pixel"))
    return self->is_color_code ? -1 : self->program->pixel;
  return g_str_equal(name, "c")       ? self->program->c
         : g_str_equal(name, "pi")    ? input(self, VKF_INPUT_PI)
         : g_str_equal(name, "maxit") ? input(self, VKF_INPUT_LIMIT)
         : g_str_equal(name, "e")     ? vkf_graph_unary(self->graph, VKF_OP_EXP, VKF_NODE_ONE)
         : g_str_equal(name, "i")     ? vkf_build_pair(self->graph, VKF_NODE_ZERO, VKF_NODE_ONE)
                                      : -1;
}

static int find_name(const Checker *self, const char *name) {
  guint index = 0;
  return g_ptr_array_find_with_equal_func(self->names, name, g_str_equal, &index) ? (int)index : -1;
}

static void collect_names(Checker *self, const VkfParsed *parsed) {
  if (!self->is_color_code)
    g_ptr_array_add(self->names, "z");
  self->values.of[self->names->len] = input(self, VKF_INPUT_BAILOUT);
  g_ptr_array_add(self->names, "bailout");
  self->values.of[self->names->len] = input(self, VKF_INPUT_IS_MANDELBROT);
  g_ptr_array_add(self->names, "ismand");
  for (guint i = 0; i < parsed->all->len; i++) {
    const VkfSyntax *syntax = parsed->all->pdata[i];
    if (syntax->kind != VKF_SYNTAX_ASSIGNMENT || find_name(self, syntax->text) >= 0)
      continue;
    if (g_str_equal(syntax->text, "c"))
      vkf_mistake_note(self->mistake, syntax->span,
                       _("c is the pixel already, and cannot be set; leave this out, or use another name"));
    else if (constant(self, syntax->text) >= 0 || vkf_function_find(syntax->text))
      vkf_mistake_note(self->mistake, syntax->span, _("this name has a meaning already, and cannot be set"));
    else if (self->names->len == MAX_NAMES)
      vkf_mistake_note(self->mistake, syntax->span, _("a formula may have at most %d names"), MAX_NAMES);
    else
      g_ptr_array_add(self->names, syntax->text);
  }
}

static int value_of_name(Checker *self, const VkfSyntax *syntax) {
  int index = find_name(self, syntax->text),
      value = index >= 0 ? self->values.of[index] : constant(self, syntax->text);
  if (value < 0)
    vkf_mistake_note(self->mistake, syntax->span, _("this name is never set"));
  return MAX(value, VKF_NODE_ZERO);
}

static int value_of_number(Checker *self, const VkfSyntax *syntax) {
  const char *exponent = strchr(syntax->text, 'e');
  if (exponent &&
      !g_ascii_string_to_signed(exponent + 1, 10, -MAX_DECIMAL_EXPONENT, MAX_DECIMAL_EXPONENT, NULL, NULL))
    vkf_mistake_note(self->mistake, syntax->span, _("a number's exponent may be at most %d"),
                     MAX_DECIMAL_EXPONENT);
  int number = vkf_graph_number(self->graph, syntax->text);
  return syntax->kind == VKF_SYNTAX_NUMBER ? number : vkf_build_pair(self->graph, VKF_NODE_ZERO, number);
}

static int value_of(Checker *self, const VkfSyntax *syntax);

static int value_of_part(Checker *self, const VkfSyntax *syntax, guint index) {
  return value_of(self, vkf_syntax_part(syntax, index));
}

static int value_of_call(Checker *self, const VkfSyntax *syntax) {
  const VkfFunction *function = vkf_function_find(syntax->text);
  if (function) {
    int argument = value_of_part(self, syntax, 0);
    return function->build ? function->build(self->graph, argument)
                           : vkf_graph_unary(self->graph, function->op, argument);
  }
  static const char *const elsewhere[][2] = {
      {"ln", "log(z)"},      {"re", "real(z)"}, {"im", "imag(z)"},  {"cot", "cotan(z)"},
      {"coth", "cotanh(z)"}, {"norm", "|z|"},   {"mod", "cabs(z)"}, {"arg", "imag(log(z))"},
      {"fn1", "sin(z)"},     {"fn2", "sqr(z)"}, {"fn3", "sinh(z)"}, {"fn4", "cosh(z)"}};
  for (size_t i = 0; i < G_N_ELEMENTS(elsewhere); i++)
    if (g_str_equal(syntax->text, elsewhere[i][0]))
      vkf_mistake_note(self->mistake, syntax->span, _("there is no such function; try %s"), elsewhere[i][1]);
  gboolean is_value = find_name(self, syntax->text) >= 0 || constant(self, syntax->text) >= 0;
  vkf_mistake_note(self->mistake, syntax->span, "%s",
                   is_value ? _("this is no function; write a product with *")
                            : _("there is no such function"));
  return VKF_NODE_ZERO;
}

static gboolean is_test(const VkfSyntax *syntax) {
  return syntax->kind == VKF_SYNTAX_COMPARISON || syntax->kind == VKF_SYNTAX_LOGIC;
}

static int truth_of(Checker *self, const VkfSyntax *syntax) {
  int value = value_of(self, syntax);
  return is_test(syntax) ? value : vkf_build_truth(self->graph, value);
}

static void add_gauge(Checker *self, const VkfSyntax *comparison, const int sides[2], int holds) {
  guint moving = vkf_graph_node(self->graph, sides[0])->pace < vkf_graph_node(self->graph, sides[1])->pace;
  const VkfSyntax *side = vkf_syntax_part(comparison, moving);
  gboolean is_squared = side->kind == VKF_SYNTAX_BARS;
  gboolean is_modulus = is_squared || (side->kind == VKF_SYNTAX_CALL && g_str_equal(side->text, "cabs"));
  if (self->program->converging_gauge < 0 && comparison->text[0] == (moving ? '<' : '>'))
    self->program->converging_gauge = self->gauges;
  VkfBody *body = g_steal_pointer(&self->body);
  int subject =
      is_modulus ? value_of_part(self, side, 0) : vkf_graph_unary(self->graph, VKF_OP_REAL, sides[moving]);
  int bound = vkf_graph_unary(self->graph, VKF_OP_REAL, sides[!moving]);
  body->gauges[self->gauges++] =
      (VkfGauge){subject, is_squared ? vkf_graph_unary(self->graph, VKF_OP_SQRT, bound) : bound, holds};
  self->body = body;
}

static int value_of_binary(Checker *self, const VkfSyntax *syntax) {
  /* Only the comparisons that && and || join into the test are gauges. */
  VkfBody *body = self->body;
  self->body = syntax->kind == VKF_SYNTAX_LOGIC ? body : NULL;
  int sides[2];
  for (guint i = 0; i < 2; i++)
    sides[i] = (syntax->kind == VKF_SYNTAX_LOGIC ? truth_of : value_of)(self, vkf_syntax_part(syntax, i));
  self->body = body;
  if (syntax->kind == VKF_SYNTAX_PAIR)
    return vkf_build_pair(self->graph, sides[0], sides[1]);
  int value = vkf_operator_apply(syntax->text, self->graph, sides[0], sides[1]);
  if (body && syntax->kind == VKF_SYNTAX_COMPARISON && self->gauges < VKF_MAX_GAUGES)
    add_gauge(self, syntax, sides, value);
  return value;
}

static int value_of(Checker *self, const VkfSyntax *syntax) {
  if (self->graph->nodes->len > MAX_NODES)
    vkf_mistake_note(self->mistake, syntax->span, _("a formula may have at most %d operations"),
                     VKF_MAX_COST);
  if (self->mistake->message)
    return VKF_NODE_ZERO;
  switch (syntax->kind) {
  case VKF_SYNTAX_NUMBER:
  case VKF_SYNTAX_IMAGINARY:
    return value_of_number(self, syntax);
  case VKF_SYNTAX_NAME:
    return value_of_name(self, syntax);
  case VKF_SYNTAX_CALL:
    return value_of_call(self, syntax);
  case VKF_SYNTAX_BARS:
    return vkf_build_norm(self->graph, value_of_part(self, syntax, 0));
  case VKF_SYNTAX_NEGATION:
    return vkf_graph_unary(self->graph, VKF_OP_NEGATE, value_of_part(self, syntax, 0));
  case VKF_SYNTAX_ASSIGNMENT:
    return self->values.of[find_name(self, syntax->text)] = value_of_part(self, syntax, 0);
  default:
    return value_of_binary(self, syntax);
  }
}

static gboolean mentions_z(const VkfSyntax *syntax) {
  gboolean found = syntax->kind == VKF_SYNTAX_NAME && g_str_equal(syntax->text, "z");
  for (guint i = 0; !found && i < syntax->parts->len; i++)
    found = mentions_z(vkf_syntax_part(syntax, i));
  return found;
}

static void run_block(Checker *self, const VkfSyntax *block, guint count, gboolean ends_step);

static void run_if(Checker *self, const VkfSyntax *syntax, gboolean ends_step) {
  int condition = truth_of(self, vkf_syntax_part(syntax, 0));
  Values before = self->values;
  run_block(self, vkf_syntax_part(syntax, 1), vkf_syntax_part(syntax, 1)->parts->len, ends_step);
  Values taken = self->values;
  self->values = before;
  run_block(self, vkf_syntax_part(syntax, 2), vkf_syntax_part(syntax, 2)->parts->len, ends_step);
  for (guint i = 0; i < self->names->len && !self->mistake->message; i++)
    self->values.of[i] = vkf_graph_choose(self->graph, condition, taken.of[i], self->values.of[i]);
}

/* Runs the first `count` statements. A bare expression that ends a step is the next z. */
static void run_block(Checker *self, const VkfSyntax *block, guint count, gboolean ends_step) {
  for (guint i = 0; i < count; i++) {
    const VkfSyntax *statement = vkf_syntax_part(block, i), *before = vkf_syntax_part(block, i - (i > 0));
    gboolean is_last = ends_step && i + 1 == count;
    if (statement->kind == VKF_SYNTAX_IF) {
      run_if(self, statement, is_last);
      continue;
    }
    int value = value_of(self, statement);
    if (statement->kind == VKF_SYNTAX_ASSIGNMENT)
      continue;
    if (self->is_color_code)
      vkf_mistake_note(self->mistake, statement->span,
                       _("this value is not used; set a name to it, as in outside = ..."));
    else if (is_test(statement))
      vkf_mistake_note(self->mistake, statement->span, _("a test must be the last thing in its step"));
    else if (!is_last)
      vkf_mistake_note(self->mistake, statement->span,
                       _("this value is not used; set a name to it, as in z = ..."));
    /* Most likely the rest of the line before. */
    else if (before->kind == VKF_SYNTAX_ASSIGNMENT && g_str_equal(before->text, "z") &&
             (statement->kind == VKF_SYNTAX_NEGATION || !mentions_z(statement)))
      vkf_mistake_note(
          self->mistake, statement->span,
          _("this would replace the z that was just set; if you mean that, write z = before it"));
    self->values.of[Z] = value;
  }
}

/* Flags the names that a step sets. */
static void flag_set_names(const Checker *self, const VkfSyntax *syntax, gboolean *set) {
  if (syntax->kind == VKF_SYNTAX_ASSIGNMENT)
    set[find_name(self, syntax->text)] = TRUE;
  for (guint i = 0; i < syntax->parts->len; i++) {
    const VkfSyntax *part = vkf_syntax_part(syntax, i);
    set[Z] |= syntax->kind == VKF_SYNTAX_BLOCK && part->kind != VKF_SYNTAX_ASSIGNMENT &&
              part->kind != VKF_SYNTAX_IF && !is_test(part);
    flag_set_names(self, part, set);
  }
}

// NOLINTEND(misc-no-recursion)

static void run_step(Checker *self, const VkfSyntax *block, VkfBody *body) {
  guint count = block->parts->len;
  const VkfSyntax *test =
      count > 0 && is_test(vkf_syntax_part(block, count - 1)) ? vkf_syntax_part(block, count - 1) : NULL;
  if (count == 0)
    vkf_mistake_note(self->mistake, block->span, _("a step is missing here, such as z^2 + c"));
  run_block(self, block, count - (test != NULL), TRUE);
  int z = body->point = self->values.of[Z], radius = input(self, VKF_INPUT_BAILOUT);
  int radius_squared = vkf_operator_apply("*", self->graph, radius, radius);
  self->body = body;
  self->gauges = 0;
  body->holds = test ? value_of(self, test)
                     : vkf_operator_apply("<", self->graph, vkf_build_norm(self->graph, z), radius_squared);
  self->body = NULL;
  if (self->gauges == 0)
    body->gauges[self->gauges++] = (VkfGauge){z, radius, body->holds};
  for (int g = self->gauges; g < VKF_MAX_GAUGES; g++)
    body->gauges[g] = body->gauges[0];
  self->program->gauges = MAX(self->program->gauges, self->gauges);
  self->program->has_own_test |= test != NULL;
}

/* A name lives if a step reads it before setting it, for the sake of the test, of z, or of another that
 * lives. */
static guint8 *flag_living(const Checker *self, const Values *before, const Values *after,
                           const VkfBody *bodies, guint count) {
  guint8 *flags = vkf_graph_new_flags(self->graph);
  for (guint i = 0; i < count; i++)
    vkf_body_flag_values(self->program, &bodies[i], flags);
  for (int round = 0; round <= VKF_MAX_VARIABLES + 1; round++) {
    vkf_graph_flag_operands(self->graph, flags);
    for (guint name = 0; name < self->names->len; name++)
      for (guint i = 0; flags[before->of[name]] && i < count; i++)
        flags[after[i].of[name]] = TRUE;
  }
  return flags;
}

static void keep_variable(const Checker *self, int state, int start) {
  VkfProgram *program = self->program;
  g_array_index(self->graph->nodes, VkfNode, state).index = program->variables;
  program->state[program->variables] = state;
  program->start[program->variables++] = start;
}

static void schedule(VkfProgram *self, const VkfParsed *parsed, const VkfBody *bodies) {
  for (guint turn = 0; turn < parsed->turn_count; turn++) {
    guint8 index = 0;
    while (index < self->bodies->len &&
           memcmp(vkf_program_body(self, index), &bodies[turn], offsetof(VkfBody, slopes)) != 0)
      index++;
    if (index == self->bodies->len)
      g_array_append_val(self->bodies, bodies[turn]);
    if (turn == parsed->repeat_from)
      self->repeat_from = self->schedule->len;
    for (guint i = 0; i < parsed->turns[turn].times; i++)
      g_array_append_val(self->schedule, index);
  }
  if (self->bodies->len == 1) {
    g_array_set_size(self->schedule, 1);
    self->repeat_from = 0;
  }
}

static void build_steps(Checker *self, const VkfParsed *parsed, const Values *start, int usual_z) {
  VkfProgram *program = self->program;
  gboolean set[MAX_NAMES] = {FALSE};
  for (guint turn = 0; turn < parsed->turn_count; turn++)
    flag_set_names(self, parsed->turns[turn].block, set);
  Values before = *start;
  int idle =
      vkf_graph_leaf(self->graph, VKF_OP_STATE, MAX_NAMES); /* the variable of a formula that has none */
  for (guint name = 0; name < self->names->len; name++)
    before.of[name] = set[name] ? vkf_graph_state(self->graph, (int)name, start->of[name]) : start->of[name];

  g_autofree Values *after = g_new(Values, parsed->turn_count);
  g_autofree VkfBody *bodies = g_new0(VkfBody, parsed->turn_count);
  for (guint turn = 0; turn < parsed->turn_count; turn++) {
    self->values = before;
    run_step(self, parsed->turns[turn].block, &bodies[turn]);
    after[turn] = self->values;
  }
  if (!set[Z] && !program->has_own_test && !self->mistake->message)
    vkf_mistake_note(self->mistake, vkf_syntax_part(parsed->turns[0].block, 0)->span,
                     _("nothing here sets z or tests anything, so no point could escape"));
  g_autofree guint8 *lives = flag_living(self, &before, after, bodies, parsed->turn_count);
  for (guint name = 0; name < self->names->len; name++) {
    if (!set[name] || !lives[before.of[name]])
      continue;
    if (program->variables == VKF_MAX_VARIABLES) {
      vkf_mistake_note(self->mistake, (VkfSpan){0, 0},
                       _("a formula may keep at most %d names from one step to the next"), VKF_MAX_VARIABLES);
      return;
    }
    for (guint turn = 0; turn < parsed->turn_count; turn++)
      bodies[turn].next[program->variables] = after[turn].of[name];
    program->z_lives |= name == Z;
    if (program->variables == 0)
      program->usual_start = name == Z ? usual_z : start->of[name];
    keep_variable(self, before.of[name], start->of[name]);
  }
  if (program->variables == 0)
    keep_variable(self, idle, VKF_NODE_ZERO);
  schedule(program, parsed, bodies);
}

void vkf_program_check(VkfProgram *self, const VkfParsed *parsed, VkfMistake *mistake) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  Checker checker = {.program = self, .graph = &self->graph, .mistake = mistake, .names = names};
  int is_mandelbrot = input(&checker, VKF_INPUT_IS_MANDELBROT);
  self->converging_gauge = -1;
  self->pixel = vkf_graph_leaf(&self->graph, VKF_OP_PIXEL, 0);
  self->c = vkf_graph_choose(&self->graph, is_mandelbrot, self->pixel, input(&checker, VKF_INPUT_JULIA_C));
  collect_names(&checker, parsed);
  if (mistake->message)
    return;
  run_block(&checker, parsed->start, parsed->start->parts->len, FALSE);
  Values start = checker.values;
  int usual_z = start.of[Z];
  self->start_point = start.of[Z] = vkf_graph_choose(&self->graph, is_mandelbrot, usual_z, self->pixel);
  build_steps(&checker, parsed, &start, usual_z);
}

/* Its step runs after each of the formula's. Names that it leaves unset keep the usual colors. */
static void build_color_step(Checker *self, const VkfSyntax *block) {
  VkfProgram *program = self->program;
  gboolean set[MAX_NAMES] = {FALSE};
  flag_set_names(self, block, set);
  Values start = self->values;
  for (guint name = 0; name < self->names->len; name++) {
    /* What the start took from z has to be kept too. */
    set[name] |= vkf_graph_node(self->graph, start.of[name])->pace == VKF_PER_STEP;
    if (set[name])
      self->values.of[name] = vkf_graph_state(self->graph, VKF_GIVEN + (int)name, start.of[name]);
  }
  Values before = self->values;
  run_block(self, block, block->parts->len, FALSE);

  int outside = find_name(self, "outside"), inside = find_name(self, "inside");
  if (outside < 0 && inside < 0)
    vkf_mistake_note(self->mistake, (VkfSpan){0, 0}, _("color code must set outside, or inside, or both"));
  int smooth_count = vkf_operator_apply("+", self->graph, program->state[VKF_GIVEN_COUNT],
                                        program->state[VKF_GIVEN_FRACTION]);
  VkfBody body = {.outside = outside < 0 ? smooth_count : self->values.of[outside],
                  .inside = inside < 0 ? VKF_NODE_ZERO : self->values.of[inside]};
  g_autofree guint8 *lives = flag_living(self, &before, &self->values, &body, 1);
  for (guint name = 0; name < self->names->len && !self->mistake->message; name++) {
    if (!set[name] || !lives[before.of[name]])
      continue;
    if (program->variables == VKF_MAX_VARIABLES) {
      vkf_mistake_note(self->mistake, (VkfSpan){0, 0},
                       _("color code may keep at most %d names from one step to the next"),
                       VKF_MAX_VARIABLES - VKF_GIVEN);
      return;
    }
    body.next[program->variables] = self->values.of[name];
    keep_variable(self, before.of[name], start.of[name]);
  }
  g_array_append_val(program->bodies, body);
}

void vkf_program_check_colors(VkfProgram *self, const VkfParsed *parsed, VkfMistake *mistake) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  Checker checker = {
      .program = self, .graph = &self->graph, .mistake = mistake, .names = names, .is_color_code = TRUE};
  self->c = self->pixel = vkf_graph_leaf(&self->graph, VKF_OP_PIXEL, 0);
  for (int v = 0; v < VKF_GIVEN; v++)
    keep_variable(&checker, vkf_graph_leaf(&self->graph, VKF_OP_STATE, v), VKF_NODE_ZERO);
  if (parsed->turn_count > 1 || parsed->turns[0].times > 1)
    vkf_mistake_note(mistake, (VkfSpan){0, 0}, _("color code has one step, with no then or times"));
  collect_names(&checker, parsed);
  if (!mistake->message)
    run_block(&checker, parsed->start, parsed->start->parts->len, FALSE);
  if (!mistake->message)
    build_color_step(&checker, parsed->turns[0].block);
}
