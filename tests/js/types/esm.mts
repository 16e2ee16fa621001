import { generateIndexedTangents, generateTangents, isReady, ready } from 'moulage';

export const tangents: Float32Array = generateTangents([], new Float32Array(), []);
export const sources: Uint32Array = generateIndexedTangents([], [], [], new Uint16Array()).sources;
export const state: [boolean, Promise<void>] = [isReady, ready];
// @ts-expect-error The UVs are missing.
generateTangents([], []);
