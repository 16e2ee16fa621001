// A square metre of n × n vertices hangs from two corners or falls on a sphere, for 120 frames,
// with setting up. Every frame is within the stretch limits, and with self-collision none has a
// crossing. `jolt-physics` 1.1 runs on one thread and has no self-collision.
import { besideJolt } from '../fabric_rows.mjs';

export default () => [64, 128].flatMap((side) => besideJolt(side));
