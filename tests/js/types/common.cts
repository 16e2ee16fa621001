import { generateTangents } from 'moulage';

export const tangents: Float32Array = generateTangents([], [], []);
