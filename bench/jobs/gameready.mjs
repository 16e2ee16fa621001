// The meshes of `decimate`, each to a GLB of 10,000 triangles, with normals at 2048 and occlusion
// at 1024 and 16 samples. Blender's ray distance is set by hand to 0.5% of the diagonal. Our whole
// command is timed from start to exit, and Blender's leaves out its start. The two bakes alone go
// onto Blender's low mesh, and include building the tree. `bench/peers/bake_error.py` finds the
// error from each GLB's own tangents. `KINDS=sculpt,thin` runs only those.
//
// On thin parts, three fifths of our time is Embree's occlusion rays. Our atlas covers 76% of the
// texture there and Blender's 23%, so we trace three times as many.
import { gameReadyRows } from '../gameready_rows.mjs';
import { kinds } from '../tools.mjs';

export default () => (process.env.KINDS?.split(',') ?? kinds).flatMap(gameReadyRows);
