/* What one would write without vkfractal: a loop over C's complex doubles, on one thread, at 640x360.
 * usage: complex-loop power|sine RE IM ZOOM LIMIT RADIUS */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360 };

int main(int argc, char **argv) {
  if (argc != 7)
    return 2;
  int is_sine = strcmp(argv[1], "sine") == 0;
  double complex center = strtod(argv[2], NULL) + I * strtod(argv[3], NULL);
  double pixel = 4 / strtod(argv[4], NULL) / HEIGHT, limit = strtod(argv[5], NULL),
         radius = strtod(argv[6], NULL);
  long total = 0;
  for (int row = 0; row < HEIGHT; row++)
    for (int column = 0; column < WIDTH; column++) {
      double complex c = center + pixel * (column + 0.5 - WIDTH / 2.0 + I * (HEIGHT / 2.0 - row - 0.5));
      double complex z = is_sine ? M_PI / 2 : 0;
      for (int n = 0; n < limit && creal(z) * creal(z) + cimag(z) * cimag(z) < radius * radius; n++, total++)
        z = is_sine ? c * csin(z) : cpow(z, 2.5) + c;
    }
  printf("%ld\n", total);
  return 0;
}
