/* A unit of time that carries between machines: the textbook loop on one thread, for the scene `whole`
 * at 1920x1080. */
#include <stdio.h>

enum { WIDTH = 1920, HEIGHT = 1080, LIMIT = 1000 };

int main(void) {
  long total = 0;
  for (int row = 0; row < HEIGHT; row++)
    for (int column = 0; column < WIDTH; column++) {
      double re = -0.5 + (column + 0.5 - WIDTH / 2.0) * 2.5 / HEIGHT,
             im = (HEIGHT / 2.0 - row - 0.5) * 2.5 / HEIGHT;
      double x = 0, y = 0;
      for (int n = 0; n < LIMIT && x * x + y * y < 4; n++, total++) {
        double next_x = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next_x;
      }
    }
  printf("%ld\n", total);
  return 0;
}
