// The same as the fabric job at 256 × 256, where Jolt is timed on its first twenty frames.
import { besideJolt } from '../fabric_rows.mjs';

export default () => besideJolt(256, 20);
