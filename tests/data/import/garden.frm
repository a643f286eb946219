comment {
  Formulas for garden.par.
}

Lily(XYAXIS)[float=y] { ; Newton's method
  z = pixel, i = (0,-1):
  old = z
  z = z - (z^3 - i) / \
      (3*z*z)
  0.00001 <= |z - old|
}

Petal { z = acosh(pixel): z = z*z + pixel, |z| < 4 }
