/* A Vulkan layer that rewrites each shader's arithmetic, as VKF_ARITHMETIC says.
 *
 * `card` makes lavapipe round as graphics cards do, within what Vulkan allows. In fp32:
 *   a / b                 becomes a * (1 / b)
 *   sqrt(x)               becomes 1 / inversesqrt(x)
 *   sin, cos, log, log2   keep an absolute precision of 2^-21, and so no relative precision near zero
 *
 * The others play a faulty driver. Products become sums on the first device that is opened: with `all` in
 * every shader, with `fp64` in those that have doubles, and with `fp32` in the others but the deep kernel,
 * which alone has an `any`. */
#include "layer.h"

#include <string.h>

/* From the specifications of SPIR-V and of GLSL.std.450. */
enum { HEADER_WORDS = 5, ID_BOUND = 3, NO_CONTRACTION = 42 };
enum { EXT_IMPORT = 11, EXT_INST = 12, TYPE_FLOAT = 22, TYPE_VECTOR = 23, CONSTANT = 43, COMPOSITE = 44 };
enum { CAPABILITY = 17, DECORATE = 71, FADD = 129, FMUL = 133, FDIV = 136, ANY = 154, FLOAT64 = 10 };
enum { ROUND_EVEN = 2, SIN = 13, COS = 14, LOG = 28, LOG2 = 30, SQRT = 31, INVERSE_SQRT = 32 };

/* Each fp32 type gets these constants, which are powers of two. */
enum { ONE, GRID, STEP, CONSTANTS };
static const int exponents[CONSTANTS] = {[ONE] = 0, [GRID] = 20, [STEP] = -20};

typedef struct {
  GArray *words, *decorations;
  guint32 next_id, glsl;
  guint32 *first_constant; /* by type; 0 unless that is fp32 */
} Rewriter;

static void put(GArray *words, guint32 opcode, const guint32 *operands, guint count) {
  guint32 first = (count + 1) << 16 | opcode;
  g_array_append_vals(g_array_append_val(words, first), operands, count);
}

#define PUT(words, opcode, ...)                                                                              \
  put(words, opcode, (guint32[]){__VA_ARGS__}, sizeof((guint32[]){__VA_ARGS__}) / sizeof(guint32))

static gboolean replace_operation(Rewriter *self, guint32 opcode, const guint32 *op) {
  if ((opcode != FDIV && opcode != EXT_INST) || !self->first_constant[op[1]])
    return FALSE;
  guint32 type = op[1], result = op[2], constants = self->first_constant[type], id = self->next_id;
  guint32 function = opcode == EXT_INST && op[3] == self->glsl ? op[4] : 0;
  if (opcode == FDIV) {
    PUT(self->words, FDIV, type, id, constants + ONE, op[4]);
    PUT(self->words, FMUL, type, result, op[3], id);
    PUT(self->decorations, DECORATE, id, NO_CONTRACTION);
  } else if (function == SQRT) {
    PUT(self->words, EXT_INST, type, id, self->glsl, INVERSE_SQRT, op[5]);
    PUT(self->words, FDIV, type, result, constants + ONE, id);
    PUT(self->decorations, DECORATE, result, NO_CONTRACTION);
  } else if (function == SIN || function == COS || function == LOG || function == LOG2) {
    PUT(self->words, EXT_INST, type, id, self->glsl, function, op[5]);
    PUT(self->words, FMUL, type, id + 1, id, constants + GRID);
    PUT(self->words, EXT_INST, type, id + 2, self->glsl, ROUND_EVEN, id + 1);
    PUT(self->words, FMUL, type, result, id + 2, constants + STEP);
  } else {
    return FALSE;
  }
  self->next_id += 3;
  return TRUE;
}

static void add_constants(Rewriter *self, guint32 opcode, const guint32 *op) {
  gboolean is_scalar = opcode == TYPE_FLOAT && op[2] == 32;
  if (!is_scalar && (opcode != TYPE_VECTOR || !self->first_constant[op[2]]))
    return;
  self->first_constant[op[1]] = self->next_id;
  for (guint32 i = 0; i < CONSTANTS; i++) {
    guint32 id = self->next_id++;
    if (is_scalar) {
      PUT(self->words, CONSTANT, op[1], id, (guint32)(127 + exponents[i]) << 23);
    } else {
      guint32 part = self->first_constant[op[2]] + i;
      put(self->words, COMPOSITE, (guint32[]){op[1], id, part, part, part, part}, 2 + op[3]);
    }
  }
}

static GArray *rewrite(const guint32 *code, size_t count) {
  g_autoptr(GArray) decorations = g_array_new(FALSE, FALSE, sizeof *code);
  g_autofree guint32 *first_constant = g_new0(guint32, code[ID_BOUND]);
  Rewriter self = {.words = g_array_new(FALSE, FALSE, sizeof *code),
                   .decorations = decorations,
                   .next_id = code[ID_BOUND],
                   .first_constant = first_constant};
  g_array_append_vals(self.words, code, HEADER_WORDS);
  guint last_decoration = 0;
  for (const guint32 *op = code + HEADER_WORDS; op < code + count; op += op[0] >> 16) {
    guint32 opcode = op[0] & 0xffff;
    if (opcode == DECORATE)
      last_decoration = self.words->len;
    if (opcode == EXT_IMPORT && strcmp((const char *)(op + 2), "GLSL.std.450") == 0)
      self.glsl = op[1];
    if (!replace_operation(&self, opcode, op))
      g_array_append_vals(self.words, op, op[0] >> 16);
    add_constants(&self, opcode, op);
  }
  g_array_index(self.words, guint32, ID_BOUND) = self.next_id;
  return g_array_insert_vals(self.words, last_decoration, decorations->data, decorations->len);
}

static GArray *spoil(const guint32 *code, size_t count, const char *which) {
  GArray *words = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *code), code, (guint)count);
  const char *numbers = "fp32";
  for (const guint32 *op = code + HEADER_WORDS; op < code + count; op += op[0] >> 16)
    if ((op[0] & 0xffff) == CAPABILITY && op[1] == FLOAT64)
      numbers = "fp64";
    else if ((op[0] & 0xffff) == ANY && g_str_equal(numbers, "fp32"))
      numbers = "perturbation";
  gboolean is_meant = g_str_equal(which, "all") || g_str_equal(which, numbers);
  for (size_t at = HEADER_WORDS; is_meant && at < count; at += code[at] >> 16)
    if ((code[at] & 0xffff) == FMUL)
      g_array_index(words, guint32, at) -= FMUL - FADD;
  return words;
}

/* The layer */

static struct {
  PFN_vkGetInstanceProcAddr instance_function;
  PFN_vkGetDeviceProcAddr device_function;
  VkInstance instance;
  int devices;
} next;

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
  const char *mode = g_getenv("VKF_ARITHMETIC");
  size_t count = info->codeSize / sizeof *info->pCode;
  g_autoptr(GArray) words = g_str_equal(mode, "card")
                                ? rewrite(info->pCode, count)
                                : spoil(info->pCode, count, next.devices == 1 ? mode : "none");
  VkShaderModuleCreateInfo changed = *info;
  changed.pCode = (const guint32 *)words->data;
  changed.codeSize = words->len * sizeof *info->pCode;
  return ((PFN_vkCreateShaderModule)next.device_function(device, "vkCreateShaderModule"))(device, &changed,
                                                                                          allocator, module);
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *instance) {
  VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  next.instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  VkResult result =
      ((PFN_vkCreateInstance)next.instance_function(NULL, "vkCreateInstance"))(info, allocator, instance);
  next.instance = *instance;
  return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device) {
  VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  PFN_vkCreateDevice create =
      (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(next.instance, "vkCreateDevice");
  next.device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  next.devices++;
  return create(physical, info, allocator, device);
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
  return g_str_equal(name, "vkCreateShaderModule")  ? (PFN_vkVoidFunction)create_module
         : g_str_equal(name, "vkGetDeviceProcAddr") ? (PFN_vkVoidFunction)device_function
                                                    : next.device_function(device, name);
}

static PFN_vkVoidFunction instance_function(VkInstance instance, const char *name) {
  return g_str_equal(name, "vkCreateInstance")        ? (PFN_vkVoidFunction)create_instance
         : g_str_equal(name, "vkCreateDevice")        ? (PFN_vkVoidFunction)create_device
         : g_str_equal(name, "vkGetInstanceProcAddr") ? (PFN_vkVoidFunction)instance_function
         : instance                                   ? next.instance_function(instance, name)
                                                      : NULL;
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
  return introduce(pVersionStruct, instance_function, device_function);
}
