#include "escape/explore/phrases.h"

#include "formula/functions.h"

#define WORD(text, help)                                                                                     \
  { (text), (help), (text), NULL, "" }
#define INFIX(text, help)                                                                                    \
  { (text), (help), " " text " ", NULL, "" }

static const VkfPhrase names[] = {
    WORD("z", N_("the number that is iterated; it starts at 0")),
    WORD("c", N_("the point; in a Julia set, its constant")),
    WORD("pixel", N_("the point, also in a Julia set")),
    WORD("p1", N_("a parameter, which gets sliders")),
    WORD("p2", N_("a second parameter")),
    WORD("p3", N_("a third parameter")),
    WORD("p4", N_("a fourth parameter")),
    WORD("p5", N_("a fifth parameter")),
    WORD("i", N_("the imaginary unit")),
    WORD("pi", N_("half a turn, 3.14159...")),
    WORD("e", N_("the base of exp, 2.71828...")),
    WORD("bailout", N_("the escape radius")),
    WORD("maxit", N_("the limit of iterations")),
    WORD("ismand", N_("0 in a Julia set, and otherwise 1")),
};

static const VkfPhrase operators[] = {
    INFIX("+", N_("the sum")),
    INFIX("-", N_("the difference")),
    WORD("*", N_("the product")),
    WORD("/", N_("the quotient")),
    {"z^2", N_("a power, whole or not"), "^", NULL, ""},
    {"|z|", N_("the distance from 0, squared"), "|", "z", "|"},
    {"(x, y)", N_("a complex number from its parts"), "(", "0.5", ", 0)"},
    INFIX("=", N_("sets a name, as in old = z")),
    {":", N_("what stands before it runs once, at the start"), "z = ", "pixel", ": "},
    INFIX("<", N_("compares real parts, as do > <= >= == !=")),
    INFIX("&&", N_("both comparisons hold")),
    INFIX("||", N_("either comparison holds")),
    {"if", N_("chooses between two steps"), "if (real(z) > 0)\n  ", "z^2 + c", "\nelse\n  z^2 - c\nendif"},
    INFIX("then", N_("a hybrid: the steps take turns")),
    {"3 times", N_("in a hybrid, takes the next step so often"), "3 times ", NULL, ""},
    {"repeat", N_("a hybrid comes back to here after its last step"), "repeat ", NULL, ""},
    {";", N_("a comment, to the end of the line"), " ; ", NULL, ""},
};

GArray *vkf_phrases_list(VkfPhraseKind kind) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(VkfPhrase));
  if (kind == VKF_PHRASES_NAMES)
    return g_array_append_vals(list, names, G_N_ELEMENTS(names));
  if (kind == VKF_PHRASES_OPERATORS)
    return g_array_append_vals(list, operators, G_N_ELEMENTS(operators));
  for (const VkfFunction *function = vkf_functions; function->name; function++) {
    g_autofree char *opening = g_strconcat(function->name, "(", NULL);
    VkfPhrase call = {function->name, function->help, g_intern_string(opening), "z", ")"};
    g_array_append_val(list, call);
  }
  return list;
}
