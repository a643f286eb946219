#include "io/profile.h"

#include <math.h>

static gboolean set_name(cmsHPROFILE profile, const char *text) {
  cmsMLU *name = cmsMLUalloc(NULL, 1);
  gboolean ok = name && cmsMLUsetASCII(name, "en", "US", text) &&
                cmsWriteTag(profile, cmsSigProfileDescriptionTag, name);
  cmsMLUfree(name);
  return ok;
}

static gboolean straighten(cmsHPROFILE profile) {
  cmsToneCurve *curve = cmsBuildGamma(NULL, 1);
  gboolean ok = curve && set_name(profile, "Linear sRGB") && cmsWriteTag(profile, cmsSigRedTRCTag, curve) &&
                cmsWriteTag(profile, cmsSigGreenTRCTag, curve) &&
                cmsWriteTag(profile, cmsSigBlueTRCTag, curve);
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
  g_auto(VkfProfile) profile = cmsCreate_sRGBProfile();
  return profile && (!linear || straighten(profile)) ? save(profile) : NULL;
}

GBytes *vkf_profile_new_rgb(const double xy[8], double exponent) {
  cmsToneCurve *curve = cmsBuildGamma(NULL, exponent);
  cmsCIExyYTRIPLE primaries = {{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
  g_auto(VkfProfile) profile = curve ? cmsCreateRGBProfile(&(cmsCIExyY){xy[0], xy[1], 1}, &primaries,
                                                           (cmsToneCurve *[]){curve, curve, curve})
                                     : NULL;
  cmsFreeToneCurve(curve);
  return profile ? save(profile) : NULL;
}

GBytes *vkf_profile_new_with_primaries(VkfProfile model, gboolean linear) {
  static const cmsTagSignature tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};
  g_auto(VkfProfile) profile = cmsCreate_sRGBProfile();
  gboolean differs = FALSE;
  for (size_t i = 0; profile && i < G_N_ELEMENTS(tags); i++) {
    const cmsCIEXYZ *own = cmsReadTag(model, tags[i]), *srgb = cmsReadTag(profile, tags[i]);
    if (!own || !srgb)
      return NULL;
    differs |= fabs(own->X - srgb->X) + fabs(own->Y - srgb->Y) + fabs(own->Z - srgb->Z) > 0.003;
    if (!cmsWriteTag(profile, tags[i], own))
      return NULL;
  }
  return differs && (!linear || straighten(profile)) && cmsWriteTag(profile, cmsSigChromaticityTag, NULL) &&
                 set_name(profile, "The picture's own primaries")
             ? save(profile)
             : NULL;
}

VkfProfile vkf_profile_open(GBytes *bytes) {
  return bytes ? cmsOpenProfileFromMem(g_bytes_get_data(bytes, NULL), (guint32)g_bytes_get_size(bytes))
               : NULL;
}
