// Five kinds of mesh, from about 1M triangles to a GLB of 10k with a normal and an occlusion map.
// KINDS=sculpt,thin runs only those.
import { gameReadyRows } from '../gameready_rows.mjs';
import { kinds } from '../tools.mjs';

export default () => (process.env.KINDS?.split(',') ?? kinds).flatMap(gameReadyRows);
