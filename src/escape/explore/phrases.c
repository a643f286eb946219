#include "escape/explore/phrases.h"

#include "formula/functions.h"

#define WORD(text, meaning)                                                                                  \
  { .label = (text), .help = (meaning), .before = (text), .after = "" }
#define INFIX(text, meaning)                                                                                 \
  { .label = (text), .help = (meaning), .before = " " text " ", .after = "" }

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
    {.label = "z^2", .help = N_("a power, whole or not"), .before = "^", .after = ""},
    {.label = "|z|", .help = N_("the distance from 0, squared"), .before = "|", .blank = "z", .after = "|"},
    {.label = "(x, y)",
     .help = N_("a complex number from its parts"),
     .before = "(",
     .blank = "0.5",
     .after = ", 0)"},
    INFIX("=", N_("sets a name, as in old = z")),
    {.label = ":",
     .help = N_("what stands before it runs once, at the start"),
     .before = "z = ",
     .blank = "pixel",
     .after = ": "},
    INFIX("<", N_("compares real parts, as do > <= >= == !=")),
    INFIX("&&", N_("both comparisons hold")),
    INFIX("||", N_("either comparison holds")),
    {.label = "if",
     .help = N_("chooses between two steps"),
     .before = "if (real(z) > 0)\n  ",
     .blank = "z^2 + c",
     .after = "\nelse\n  z^2 - c\nendif"},
    INFIX("then", N_("a hybrid: the steps take turns")),
    {.label = "3 times",
     .help = N_("in a hybrid, takes the next step so often"),
     .before = "3 times ",
     .after = ""},
    {.label = "repeat",
     .help = N_("a hybrid comes back to here after its last step"),
     .before = "repeat ",
     .after = ""},
    {.label = ";", .help = N_("a comment, to the end of the line"), .before = " ; ", .after = ""},
};

GArray *vkf_phrases_list(VkfPhraseKind kind) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(VkfPhrase));
  if (kind == VKF_PHRASES_NAMES)
    return g_array_append_vals(list, names, G_N_ELEMENTS(names));
  if (kind == VKF_PHRASES_OPERATORS)
    return g_array_append_vals(list, operators, G_N_ELEMENTS(operators));
  for (const VkfFunction *function = vkf_functions; function->name; function++) {
    g_autofree char *opening = g_strconcat(function->name, "(", NULL);
    VkfPhrase call = {.label = function->name,
                      .help = function->help,
                      .before = g_intern_string(opening),
                      .blank = "z",
                      .after = ")"};
    g_array_append_val(list, call);
  }
  return list;
}
