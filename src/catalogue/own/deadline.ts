import { type Context, createContext, Script } from "node:vm";
import { type Subschema, subschemas } from "./subschemas.js";

export const DEADLINE_SECONDS = 2;
/** Up to this size, even work that grows with the data's square is quick. */
const SMALL_DATA_BYTES = 4096;
const DEFINITIONS = /[./](\$defs|definitions)[./]/;

/** With no group and one repetition at most, a pattern cannot backtrack exponentially. */
function isPlain(pattern: string): boolean {
  const outsideSets = pattern.replace(/\\.|\[(\\.|[^\]\\])*\]/g, "x");
  return !outsideSets.includes("(") && (outsideSets.match(/[*+?]|\{\d+,/g) ?? []).length <= 1;
}

function mayExplode({ field, keywords }: Subschema): boolean {
  const {
    pattern = "",
    patternProperties = {},
    format,
    $ref,
    $dynamicRef,
    $recursiveRef,
  } = keywords;
  const isOneWay = DEFINITIONS.test(`${$ref}`) && !DEFINITIONS.test(field);
  const mayRecur = Boolean($dynamicRef || $recursiveRef || ($ref && !isOneWay));
  const patterns = [`${pattern}`, ...Object.keys(patternProperties as object)];
  return mayRecur || format === "url" || !patterns.every(isPlain);
}

/** The size of data from which a check by this schema needs a deadline, which costs a thread. */
export function deadlineFromBytes(schema: unknown): number {
  return [...subschemas(schema, "schema")].some(mayExplode) ? 0 : SMALL_DATA_BYTES;
}

let watchdog: { script: Script; context: Context } | undefined;

/** A script's timeout is the only thing that can interrupt a regular expression. */
export function withDeadline(work: () => boolean): boolean {
  watchdog ??= { script: new Script("work()"), context: createContext() };
  const { script, context } = watchdog;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: DEADLINE_SECONDS * 1000 });
  } finally {
    context.work = undefined;
  }
}
