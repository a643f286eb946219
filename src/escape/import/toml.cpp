#include "escape/import/toml.h"

#include <string>
#include <toml++/toml.h>

namespace {

using Visitor = void (*)(void *data, const char *key, const char *value);

// NOLINTNEXTLINE(misc-no-recursion): toml++ limits nesting, and vkf_toml_read dotted keys
void flatten(const toml::node &node, const std::string &key, Visitor visit, void *data) {
  const std::string prefix = key.empty() ? key : key + ".";
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  if (node.is_table() && node.as_table()->empty())
    visit(data, prefix.c_str(), "");
  else if (const auto *table = node.as_table())
    for (const auto &[name, child] : *table)
      flatten(child, prefix + std::string(name.str()), visit, data);
  else if (const auto *array = node.as_array())
    for (size_t i = 0; i < array->size(); i++)
      flatten((*array)[i], prefix + std::to_string(i), visit, data);
  else if (const auto *real = node.as_floating_point())
    visit(data, key.c_str(), g_ascii_dtostr(buffer, sizeof buffer, real->get()));
  else if (const auto *text = node.as_string())
    visit(data, key.c_str(), text->get().c_str());
  else if (const auto whole = node.value<int64_t>())
    visit(data, key.c_str(), std::to_string(*whole).c_str());
  else
    visit(data, key.c_str(), "a date");
}

} // namespace

char *vkf_toml_read(const char *text, Visitor visit, void *data) {
  /* toml++ recurses once for each part of a dotted key, without a limit. */
  const int most_dots = 200;
  int dots = 0;
  for (const char *at = text; *at; at++)
    if ((dots = *at == '\n' ? 0 : dots + (*at == '.')) > most_dots)
      return g_strdup_printf("a line has more than %d dots", most_dots);
  try {
    flatten(toml::parse(text), "", visit, data);
    return nullptr;
  } catch (const toml::parse_error &error) {
    return g_strdup_printf("line %u: %s", error.source().begin.line, error.what());
  }
}
