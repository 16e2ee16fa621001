// The same as the fabric job at 256 × 256, on which Jolt takes minutes.
import { besideJolt } from '../fabric_rows.mjs';

export default () => besideJolt(256);
