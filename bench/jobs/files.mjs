// Reading and writing a sphere of 1.3M triangles.
import { fileRows } from '../file_rows.mjs';
import { sphereFile } from '../tools.mjs';

export default () => fileRows(sphereFile(8));
