declare module "*?xz" {
  const base64: string;
  export default base64;
}
