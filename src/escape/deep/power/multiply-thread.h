/* A second thread for the long multiplications of an orbit. It is used only while it is measured to help, and
 * the results are the same with or without it. */
#pragma once

#include <glib.h>
#include <mpfr.h>

typedef struct VkfPartner VkfPartner;

typedef struct {
  mpfr_ptr result;
  mpfr_srcptr a, b;
} VkfProduct;

VkfPartner *vkf_partner_new(void);
void vkf_partner_free(VkfPartner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfPartner, vkf_partner_free)

/* The product is made at some time between these two calls. Until then its factors may only be read, and its
 * result not even that. */
void vkf_partner_begin(VkfPartner *self, VkfProduct product);
void vkf_partner_finish(VkfPartner *self);
