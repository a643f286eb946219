/* A second thread for the long multiplications of an orbit. It is used only while it is measured to help, and
 * the results are the same with or without it. */
#pragma once

#include <glib.h>
#include <mpfr.h>

typedef struct VkfMultiplyThread VkfMultiplyThread;

typedef struct {
  mpfr_ptr result;
  mpfr_srcptr a, b;
} VkfProduct;

VkfMultiplyThread *vkf_multiply_thread_new(void);
void vkf_multiply_thread_free(VkfMultiplyThread *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfMultiplyThread, vkf_multiply_thread_free)

/* The product is made at some time between these two calls. Until then its factors may only be read, and its
 * result not even that. */
void vkf_multiply_thread_begin(VkfMultiplyThread *self, VkfProduct product);
void vkf_multiply_thread_finish(VkfMultiplyThread *self);
