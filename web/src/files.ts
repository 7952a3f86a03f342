// Files into the page and out of it.

import type { NamedFile } from "../generated/xval_web";

export async function readFile(file: File, maxMegabytes: number): Promise<NamedFile> {
  if (file.size > maxMegabytes * 2 ** 20) {
    throw new Error(`${file.name} is over ${maxMegabytes} MB, the most that the page reads of such a file`);
  }
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

export function download(name: string, contents: Uint8Array | string): void {
  const part = typeof contents === "string" ? contents : new Uint8Array(contents);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const withoutExtension = (name: string): string => name.replace(/\.[^.]*$/, "");

/** Files that Vite bundled as text, by their paths from the top of the repository. */
export function bundled(files: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(files).map(([path, text]) => [path.replace(/^(\.\.\/)+/, ""), text]));
}
