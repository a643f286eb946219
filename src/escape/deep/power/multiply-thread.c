/* A product takes microseconds, less than waking a thread, so this one polls for work. That pays only if
 * it has a core to itself. So time is cut into spells, and those with its help are compared with those
 * without. */
#include "escape/deep/power/multiply-thread.h"

#include "base/clock.h"

#include <stdatomic.h>

#define SPELL_SECONDS 0.005

enum {
  LEAST_BITS = 3000, /* below this, handing a product over takes as long as making it */
  MOST_SPELLS = 64,  /* before the other way is tried again */
};

enum { NO_PRODUCT, OFFERED, TAKEN };
enum { RESTING, POLLING, LEAVING };

struct VkfMultiplyThread {
  VkfProduct product;
  atomic_int progress, duty;
  GMutex lock;
  GCond called;
  GThread *thread;

  double spell_start, pace_alone; /* seconds a product */
  guint products, spells_left, next_rest;
};

static void multiply(VkfProduct product) {
  mpfr_mul(product.result, product.a, product.b, MPFR_RNDN);
}

static gboolean take_offer(VkfMultiplyThread *self) {
  int expected = OFFERED;
  if (self->progress != OFFERED || !atomic_compare_exchange_strong(&self->progress, &expected, TAKEN))
    return FALSE;
  multiply(self->product);
  self->progress = NO_PRODUCT;
  return TRUE;
}

static void *serve(void *data) {
  VkfMultiplyThread *self = data;
  while (self->duty != LEAVING) {
    while (self->duty == POLLING)
      if (!take_offer(self))
        g_thread_yield();
    g_mutex_lock(&self->lock);
    while (self->duty == RESTING)
      g_cond_wait(&self->called, &self->lock);
    g_mutex_unlock(&self->lock);
  }
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return NULL;
}

static void set_duty(VkfMultiplyThread *self, int duty, guint spells) {
  g_mutex_lock(&self->lock);
  self->duty = duty;
  g_cond_signal(&self->called);
  g_mutex_unlock(&self->lock);
  self->spells_left = spells;
  if (duty == POLLING && !self->thread)
    self->thread = g_thread_try_new("vkf-multiply", serve, self, NULL);
}

VkfMultiplyThread *vkf_multiply_thread_new(void) {
  VkfMultiplyThread *self = g_new(VkfMultiplyThread, 1);
  *self = (VkfMultiplyThread){.spell_start = vkf_now(), .spells_left = 1, .next_rest = 1};
  g_mutex_init(&self->lock);
  g_cond_init(&self->called);
  return self;
}

void vkf_multiply_thread_free(VkfMultiplyThread *self) {
  set_duty(self, LEAVING, 0);
  if (self->thread)
    g_thread_join(self->thread);
  g_mutex_clear(&self->lock);
  g_cond_clear(&self->called);
  g_free(self);
}

static void end_spell(VkfMultiplyThread *self) {
  double pace = vkf_lap(&self->spell_start) / self->products;
  self->products = 0;
  self->spells_left--;
  if (self->duty == RESTING) {
    self->pace_alone = pace;
    if (self->spells_left == 0)
      set_duty(self, POLLING, MOST_SPELLS);
  } else if (pace > 0.9 * self->pace_alone) {
    set_duty(self, RESTING, self->next_rest);
    self->next_rest = MIN(4 * self->next_rest, MOST_SPELLS);
  } else {
    self->next_rest = MAX(self->next_rest / 2, 1);
    if (self->spells_left == 0)
      set_duty(self, RESTING, 1);
  }
}

void vkf_multiply_thread_begin(VkfMultiplyThread *self, VkfProduct product) {
  if (mpfr_get_prec(product.result) < LEAST_BITS) {
    if (self->duty == POLLING)
      set_duty(self, RESTING, 1);
    multiply(product);
    return;
  }
  self->product = product;
  self->progress = OFFERED;
  self->products++;
  if (vkf_now() > self->spell_start + SPELL_SECONDS)
    end_spell(self);
}

void vkf_multiply_thread_finish(VkfMultiplyThread *self) {
  take_offer(self);
  while (self->progress != NO_PRODUCT)
    g_thread_yield();
}
