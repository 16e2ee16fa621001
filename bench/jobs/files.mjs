// A sphere of 1.3M triangles. Both programs read the same files, and make their GLB from the PLY,
// with normals. The project stands beside a compressed `.blend`, and saving it includes the wait for
// the disk.
import { fileRows } from '../file_rows.mjs';
import { sphereFile } from '../tools.mjs';

export default () => fileRows(sphereFile(8));
