// A square metre of Fabric that hangs or falls on a ball, beside Jolt's soft body.
import { besideJolt } from '../fabric_rows.mjs';

export default () => [64, 128].flatMap((side) => besideJolt(side));
