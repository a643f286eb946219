#include "io/profile.h"

#include <lcms2.h>

static gboolean straighten(cmsHPROFILE profile) {
  cmsToneCurve *curve = cmsBuildGamma(NULL, 1);
  cmsMLU *name = cmsMLUalloc(NULL, 1);
  gboolean ok = curve && name && cmsMLUsetASCII(name, "en", "US", "Linear sRGB") &&
                cmsWriteTag(profile, cmsSigProfileDescriptionTag, name) &&
                cmsWriteTag(profile, cmsSigRedTRCTag, curve) &&
                cmsWriteTag(profile, cmsSigGreenTRCTag, curve) &&
                cmsWriteTag(profile, cmsSigBlueTRCTag, curve);
  cmsMLUfree(name);
  cmsFreeToneCurve(curve);
  return ok;
}

static GBytes *save(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  g_autofree cmsICCHeader *header = cmsSaveProfileToMem(profile, NULL, &size) ? g_malloc(size) : NULL;
  if (!header || !cmsSaveProfileToMem(profile, header, &size))
    return NULL;
  /* In place of the present time, so that a scene always gives the same file. */
  header->date = (cmsDateTimeNumber){GUINT16_TO_BE(2000), GUINT16_TO_BE(1), GUINT16_TO_BE(1)};
  return g_bytes_new_take(g_steal_pointer(&header), size);
}

GBytes *vkf_profile_new_srgb(gboolean linear) {
  cmsHPROFILE profile = cmsCreate_sRGBProfile();
  if (!profile)
    return NULL;
  GBytes *bytes = !linear || straighten(profile) ? save(profile) : NULL;
  cmsCloseProfile(profile);
  return bytes;
}
