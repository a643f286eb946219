/* The few fields of EXIF that tell how a picture looks. */
#include "io/profile.h"
#include "io/readers.h"

#include <tiff.h>

/* EXIF is laid out as a TIFF without pixels, which libtiff does not open. */
typedef struct {
  const guint8 *data;
  size_t size;
} Exif;

/* 0 past the end. */
static guint32 number_at(Exif exif, guint64 at, guint bytes) {
  guint32 number = 0;
  for (guint i = 0; at + bytes <= exif.size && i < bytes; i++)
    number = number << 8 | exif.data[at + (exif.data[0] == 'M' ? i : bytes - 1 - i)];
  return number;
}

enum { ENTRY_BYTES = 12, TYPE_AT = 2, VALUE_AT = 8 };

/* Where the entry starts, or 0. */
static guint64 find(Exif exif, guint64 directory, guint32 tag) {
  for (guint64 i = 0, count = directory ? number_at(exif, directory, 2) : 0; i < count; i++)
    if (number_at(exif, directory + 2 + i * ENTRY_BYTES, 2) == tag)
      return directory + 2 + i * ENTRY_BYTES;
  return 0;
}

/* 0 if there is none. */
static double value_of(Exif exif, guint64 directory, guint32 tag) {
  guint64 entry = find(exif, directory, tag);
  if (!entry)
    return 0;
  guint32 type = number_at(exif, entry + TYPE_AT, 2);
  guint64 value = number_at(exif, entry + VALUE_AT, type == TIFF_SHORT ? 2 : 4);
  if (type != TIFF_RATIONAL)
    return (double)value;
  guint32 below = number_at(exif, value + 4, 4);
  return below ? (double)number_at(exif, value, 4) / below : 0;
}

/* A camera that is set to Adobe RGB embeds no profile, and says only this. */
static gboolean says_adobe_rgb(Exif exif, guint64 first) {
  enum { INTEROPERABILITY = 0xa005, INDEX = 1, UNCALIBRATED = 0xffff };
  guint64 camera = (guint64)value_of(exif, first, TIFFTAG_EXIFIFD);
  guint64 entry = find(exif, (guint64)value_of(exif, camera, INTEROPERABILITY), INDEX);
  return value_of(exif, camera, EXIFTAG_COLORSPACE) == UNCALIBRATED && entry &&
         entry + ENTRY_BYTES <= exif.size && memcmp(exif.data + entry + VALUE_AT, "R03", 3) == 0;
}

void vkf_exif_apply(VkfPictureFile *picture, const guint8 *data, size_t size) {
  static const char mark[] = "Exif\0";
  size_t start = size >= sizeof mark && memcmp(data, mark, sizeof mark) == 0 ? sizeof mark : 0;
  Exif exif = {data + start, size - start};
  if (number_at(exif, 2, 2) != TIFF_VERSION_CLASSIC)
    return;
  guint64 first = number_at(exif, 4, 4);
  vkf_picture_file_offer_orientation(picture, value_of(exif, first, TIFFTAG_ORIENTATION));
  double unit = value_of(exif, first, TIFFTAG_RESOLUTIONUNIT);
  double to_inches = unit == RESUNIT_CENTIMETER ? 2.54 : unit == RESUNIT_NONE ? 0 : 1;
  vkf_picture_file_offer_resolution(picture, value_of(exif, first, TIFFTAG_XRESOLUTION) * to_inches,
                                    value_of(exif, first, TIFFTAG_YRESOLUTION) * to_inches);
  if (picture->profile || picture->model != VKF_MODEL_RGB || !says_adobe_rgb(exif, first))
    return;
  picture->profile =
      vkf_profile_new_rgb((double[]){0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}, 563.0 / 256);
  picture->implies_profile = TRUE;
}
