import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

const ID = "virtual:recipes";
const MANUAL = new URL("../docs/receiving.md", import.meta.url);

function codeByLanguage(section: string): Record<string, string> {
  const blocks = section.matchAll(/^```(\w+)\n(.*?)^```/gms);
  return Object.fromEntries([...blocks].map(([, language, code]) => [language, code]));
}

function readRecipes(): Record<string, Record<string, string>> {
  const manual = readFileSync(MANUAL, "utf8");
  const [, shared = "", ...profiles] = manual.slice(manual.indexOf("## Recipes")).split(/^### /m);
  const sharedCode = Object.entries(codeByLanguage(shared));
  return Object.fromEntries(
    profiles.map((section) => {
      const own = codeByLanguage(section);
      const whole = sharedCode.map(([language, code]) => [language, `${code}\n${own[language]}`]);
      return [section.split("`")[1], Object.fromEntries(whole)];
    }),
  );
}

/** Gives the console the manual's verification code, so that there is one copy to test. */
export function recipesModule(): Plugin {
  return {
    name: ID,
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    load: (id) =>
      id === `\0${ID}` ? `export default ${JSON.stringify(readRecipes())}` : undefined,
  };
}
