/**
 * A module is inside its script, so that no bundler needs setting up and nothing needs awaiting.
 * @param {string} base64
 */
export function compile(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new WebAssembly.Module(bytes);
}
