// The programs that come with the page.

import { bundled } from "../files";

const RAW = bundled(
  import.meta.glob<string>(["../../gallery/*.bas", "../../../basic/*.bas"], {
    eager: true,
    query: "?raw",
    import: "default",
  }),
);

export const listings = (path: string): string | undefined => RAW.get(path);

const named = (folder: string) =>
  [...RAW]
    .filter(([path]) => path.startsWith(folder))
    .map(([path, text]) => ({ name: path.replace(/^.*\/(\d-)?|\.bas$/g, ""), text }));

export const GALLERY = named("gallery/").map((example) => {
  const [title, description] = [...example.text.matchAll(/REM (.*)/g)].map(([, remark]) => remark);
  return { ...example, title, description };
});

export const STUDIES = named("basic/");
