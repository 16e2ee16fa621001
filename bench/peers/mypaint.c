// libmypaint's soft round dabs on a 2048² surface, along the strokes of bench/paint.cpp.
// Usage: OMP_NUM_THREADS=N mypaint RADIUS DABS_A_BATCH. It prints millions of pixels a second.
#include <math.h>
#include <mypaint-fixed-tiled-surface.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const double radius = atof(argv[1]);
  const int batch = atoi(argv[2]), strokes = (int)fmax(1, 400 / radius);
  MyPaintFixedTiledSurface* fixed = mypaint_fixed_tiled_surface_new(2048, 2048);
  // Its tiles lie in one array, so threads may take them at once.
  ((MyPaintTiledSurface*)fixed)->threadsafe_tile_requests = TRUE;
  MyPaintSurface* surface = mypaint_fixed_tiled_surface_interface(fixed);

  double angle = 0;
  const double start = now();
  for (int i = 0; i < strokes; ++i) {
    const double orbit = 750 - 500.0 * i / strokes;
    for (int k = 0; k < 400; ++k) {
      if (k % batch == 0) mypaint_surface_begin_atomic(surface);
      angle += radius / 4 / orbit;
      mypaint_surface_draw_dab(surface, 1024 + orbit * cos(angle), 1024 + orbit * sin(angle), radius,
                               0.8, 0.2, 0.1, 0.3, 0.5, 1, 1, 0, 0, 0);
      MyPaintRectangle changed;
      if (k % batch == batch - 1) mypaint_surface_end_atomic(surface, &changed);
    }
  }
  printf("{\"rate\": %.1f}\n", strokes * 400 * M_PI * radius * radius / (now() - start) / 1e6);
  mypaint_surface_unref(surface);
  return 0;
}
