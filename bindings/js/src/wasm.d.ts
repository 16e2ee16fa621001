/** The bundler puts the compiled module here, as Base64. */
declare module 'tangents.wasm' {
  const base64: string;
  export default base64;
}
