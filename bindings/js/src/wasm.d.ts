/** The bundler puts a compiled module here, as Base64. */
declare module '*.wasm' {
  const base64: string;
  export default base64;
}
