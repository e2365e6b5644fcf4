import { type Context, createContext, Script } from "node:vm";
import { Refusal } from "../../base/refusal.js";
import { compileSchema } from "./compile-schema.js";
import { type Fault, faultOf } from "./faults.js";
import { subschemas } from "./subschemas.js";

const DEADLINE_SECONDS = 2;
/** With these, a check can take far longer than the data is long. */
const SLOW_KEYWORDS = [
  "pattern",
  "patternProperties",
  "uniqueItems",
  "format",
  "$ref",
  "$dynamicRef",
  "$recursiveRef",
];

/** `root` names the data in the fault. Throws a Refusal if the check cannot finish. */
export type DataCheck = (data: Buffer, root: string) => Fault | undefined;

let watchdog: { script: Script; context: Context } | undefined;

/** A script's timeout is the only thing that can interrupt a regular expression. */
function withDeadline(work: () => boolean): boolean {
  watchdog ??= { script: new Script("work()"), context: createContext() };
  const { script, context } = watchdog;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: DEADLINE_SECONDS * 1000 });
  } finally {
    context.work = undefined;
  }
}

function unfinished(error: unknown, root: string): unknown {
  const isLate = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
  if (!isLate && !(error instanceof RangeError)) return error;
  const message = isLate
    ? `Checking ${root} took over ${DEADLINE_SECONDS} s. Simplify the schema's patterns, or drop uniqueItems from long lists.`
    : `Checking ${root} never ends. Remove the $ref by which the schema refers to itself at one place in the data.`;
  return new Refusal(422, "schema_too_slow", message).about(root);
}

export function dataCheckFor(schemaText: Buffer): DataCheck {
  const schema = JSON.parse(schemaText.toString());
  const validate = compileSchema(schema);
  const mayBeSlow = [...subschemas(schema, "")].some(({ keywords }) =>
    SLOW_KEYWORDS.some((keyword) => keyword in keywords),
  );
  return (data, root) => {
    const value: unknown = JSON.parse(data.toString());
    try {
      const passes = mayBeSlow ? withDeadline(() => validate(value)) : validate(value);
      return passes ? undefined : faultOf(validate.errors ?? [], root);
    } catch (error) {
      throw unfinished(error, root);
    }
  };
}
