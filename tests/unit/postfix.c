#include "postfix.h"

#include <mpc.h>

#define RE mpc_realref
#define IM mpc_imagref

enum { DEPTH = 24, Z = 0, W, OLD, C, PIXEL, NAMES };

static const char *const names[] = {"z", "w", "old", "c", "pixel", NULL};

static gboolean is_operator(const char *word) {
  return strchr("+-*/^", *word) && !word[1];
}

static gboolean is_value(const char *word) {
  return !is_operator(word) && (!g_ascii_isalpha(*word) || g_strv_contains(names, word) ||
                                g_str_equal(word, "i") || g_str_equal(word, "pi"));
}

/* An `if` becomes statements, which go before the expression. */
static char *spell(const char *words, GString *statements) {
  g_auto(GStrv) list = g_strsplit(words, " ", -1);
  g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
  const char *stack[DEPTH] = {"", "", ""};
  int top = 2;
  for (char **word = list; *word; word++) {
    g_autofree char *text = NULL;
    if (is_value(*word)) {
      text = g_strdup_printf(**word == '-' ? "(0%s)" : "%s", *word);
      top++;
    } else if (is_operator(*word)) {
      text = g_strdup_printf("(%s %s %s)", stack[top - 1], *word, stack[top]);
      top--;
    } else if (g_str_equal(*word, "if")) {
      top -= 2;
      text = g_strdup_printf("t%zu", statements->len);
      g_string_append_printf(statements, "if (%s > 0), %s = %s, else, %s = %s, endif, ", stack[top], text,
                             stack[top + 1], text, stack[top + 2]);
    } else {
      text = g_str_equal(*word, "norm")  ? g_strdup_printf("|%s|", stack[top])
             : g_str_equal(*word, "neg") ? g_strdup_printf("(-%s)", stack[top])
                                         : g_strdup_printf("%s(%s)", *word, stack[top]);
    }
    stack[top] = g_string_chunk_insert(texts, text);
  }
  return g_strdup(stack[top]);
}

static void spell_statement(GString *code, const char *before, const char *words, const char *after) {
  g_autofree char *expression = spell(words, code);
  g_string_append_printf(code, "%s%s%s", before, expression, after);
}

char *postfix_code(const Postfix *self) {
  GString *code = g_string_new(NULL);
  spell_statement(code, "z = ", self->start, ": ");
  for (int i = 0; self->steps[i]; i++) {
    g_string_append(code, i ? " then old = z, " : "old = z, ");
    spell_statement(code, "z = ", self->steps[i], "");
    if (self->memory)
      spell_statement(g_string_append(code, ", "), "w = ", self->memory, "");
    if (self->test)
      spell_statement(g_string_append(code, ", "), "", self->test, " > 0");
  }
  return g_string_free(code, FALSE);
}

static void apply_to_parts(mpc_ptr a, const char *word) {
  if (g_str_equal(word, "flip") || g_str_equal(word, "imag"))
    mpfr_swap(RE(a), IM(a));
  if (g_str_equal(word, "norm") || g_str_equal(word, "cabs"))
    mpfr_fmma(RE(a), RE(a), RE(a), IM(a), IM(a), MPFR_RNDN);
  if (g_str_equal(word, "cabs"))
    mpfr_sqrt(RE(a), RE(a), MPFR_RNDN);
  if (g_strv_contains((const char *[]){"real", "imag", "norm", "cabs", NULL}, word))
    mpfr_set_zero(IM(a), 1);
  for (int i = 0; i < 2; i++) {
    mpfr_ptr part = i ? IM(a) : RE(a);
    if (g_str_equal(word, "abs") || g_str_equal(word, i ? "absy" : "absx"))
      mpfr_abs(part, part, MPFR_RNDN);
    if (g_str_equal(word, "floor"))
      mpfr_floor(part, part);
    if (g_str_equal(word, "trunc"))
      mpfr_trunc(part, part);
  }
}

/* The language cuts the arguments of exp and the sines. MPC's tangents take minutes where they are all but
 * flat. */
static void cut_argument(mpc_ptr a, const char *word) {
  if (!g_strv_contains((const char *[]){"sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", NULL}, word))
    return;
  for (int i = 0; i < 2; i++) {
    mpfr_ptr part = i ? IM(a) : RE(a);
    long most = g_str_equal(word, i ? "tan" : "tanh") ? mpfr_get_prec(part) / 2 : 1000000;
    if (mpfr_cmpabs_ui(part, (unsigned long)most) > 0)
      mpfr_set_si(part, mpfr_sgn(part) * most, MPFR_RNDN);
  }
}

static void apply(mpc_ptr a, const char *word) {
  static const struct {
    const char *name;
    int (*apply)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
  } functions[] = {{"sin", mpc_sin},     {"cos", mpc_cos},   {"tan", mpc_tan},   {"sinh", mpc_sinh},
                   {"cosh", mpc_cosh},   {"tanh", mpc_tanh}, {"exp", mpc_exp},   {"log", mpc_log},
                   {"sqrt", mpc_sqrt},   {"sqr", mpc_sqr},   {"conj", mpc_conj}, {"atan", mpc_atan},
                   {"asinh", mpc_asinh}, {"acos", mpc_acos}, {"asin", mpc_asin}, {"acosh", mpc_acosh},
                   {"neg", mpc_neg}};
  for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
    if (g_str_equal(word, functions[i].name)) {
      cut_argument(a, word);
      functions[i].apply(a, a, MPC_RNDNN);
      return;
    }
  apply_to_parts(a, word);
}

static void combine(mpc_ptr a, mpc_srcptr b, char symbol) {
  if (symbol == '^' && mpc_cmp_si(a, 0) == 0)
    return;
  if (symbol == '^' && mpfr_integer_p(RE(b)) && mpfr_zero_p(IM(b))) {
    mpc_pow_si(a, a, mpfr_get_si(RE(b), MPFR_RNDN), MPC_RNDNN);
  } else if (symbol == '^') {
    mpc_log(a, a, MPC_RNDNN);
    mpc_mul(a, a, b, MPC_RNDNN);
    mpc_exp(a, a, MPC_RNDNN);
  } else {
    (symbol == '+'   ? mpc_add
     : symbol == '-' ? mpc_sub
     : symbol == '*' ? mpc_mul
                     : mpc_div)(a, a, b, MPC_RNDNN);
  }
}

/* MPC takes the side of a cut from the sign of a zero, which in the language only these operations keep. That
 * leaves out what constants and living names do, which test-language.c checks. */
static gboolean keeps_minus_zeros(char **word) {
  return g_strv_contains((const char *[]){"neg", "conj", "sqr", "sin", "cos", "if", NULL}, *word) ||
         (g_str_equal(*word, "-") && g_ascii_isdigit(*word[-1]));
}

static void drop_minus_zeros(mpc_ptr a) {
  for (int i = 0; i < 2; i++)
    if (mpfr_zero_p(i ? IM(a) : RE(a)))
      mpfr_set_zero(i ? IM(a) : RE(a), 1);
}

/* `numbers` are the names' values, and then a stack, on whose bottom the result is left. */
static void run(char **words, mpc_t *numbers) {
  mpc_t *top = numbers + NAMES - 1;
  for (char **word = words; *word; word++) {
    if (is_value(*word)) {
      int name = 0;
      while (name < NAMES && !g_str_equal(*word, names[name]))
        name++;
      mpc_set_ui_ui(*++top, 0, g_str_equal(*word, "i"), MPC_RNDNN);
      if (name < NAMES)
        mpc_set(*top, numbers[name], MPC_RNDNN);
      else if (g_str_equal(*word, "pi"))
        mpfr_const_pi(RE(*top), MPFR_RNDN);
      else if (**word != 'i')
        mpfr_set_str(RE(*top), *word, 10, MPFR_RNDN);
    } else if (is_operator(*word)) {
      combine(top[-1], *top, **word);
      top--;
    } else if (g_str_equal(*word, "if")) {
      top -= 2;
      mpc_set(*top, top[mpfr_sgn(RE(*top)) > 0 ? 1 : 2], MPC_RNDNN);
    } else {
      apply(*top, *word);
    }
    if (!keeps_minus_zeros(word))
      drop_minus_zeros(*top);
  }
}

static void assign(mpc_t *numbers, int name, const char *text) {
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  run(words, numbers);
  mpc_set(numbers[name], numbers[NAMES], MPC_RNDNN);
}

guint32 postfix_count(const VkfScene *scene, VkfSize size, double x, double y, const void *postfix) {
  const Postfix *self = postfix;
  mpc_t numbers[NAMES + DEPTH];
  for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
    mpc_init2(numbers[i],
              (mpfr_prec_t)(fmax(vkf_decimal_log10(scene->zoom), 0) * (scene->julia ? 10 : 5)) + 160);
  true_point(scene, size, x, y, RE(numbers[PIXEL]), IM(numbers[PIXEL]));
  mpc_set(numbers[C], numbers[PIXEL], MPC_RNDNN);
  if (scene->julia) {
    mpfr_set_str(RE(numbers[C]), scene->julia_re, 10, MPFR_RNDN);
    mpfr_set_str(IM(numbers[C]), scene->julia_im, 10, MPFR_RNDN);
  }
  assign(numbers, Z, scene->julia ? "pixel" : self->start);
  assign(numbers, W, "0");
  g_autofree char *radius_test = g_strdup_printf("%d sqr z norm -", (int)scene->bailout);
  guint32 count = 0;
  for (int n = 1, turn = 0; !count && n <= scene->iterations;
       n++, turn = self->steps[turn + 1] ? turn + 1 : 0) {
    assign(numbers, OLD, "z");
    assign(numbers, Z, self->steps[turn]);
    assign(numbers, W, self->memory ? self->memory : "w");
    assign(numbers, OLD, self->test ? self->test : radius_test);
    count = mpfr_sgn(RE(numbers[OLD])) > 0 ? 0 : (guint32)n;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
    mpc_clear(numbers[i]);
  return count;
}
