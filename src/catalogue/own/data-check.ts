import { Refusal } from "../../base/refusal.js";
import { compileSchema } from "./compile-schema.js";
import { DEADLINE_SECONDS, deadlineFromBytes, withDeadline } from "./deadline.js";
import { type Fault, faultOf } from "./faults.js";

/** `root` names the data in the fault. Throws a Refusal if the check cannot finish. */
export type DataCheck = (data: Buffer, root: string) => Fault | undefined;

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
  const slowFrom = deadlineFromBytes(schema);
  return (data, root) => {
    const value: unknown = JSON.parse(data.toString());
    try {
      const passes =
        data.length >= slowFrom ? withDeadline(() => validate(value)) : validate(value);
      return passes ? undefined : faultOf(validate.errors ?? [], root);
    } catch (error) {
      throw unfinished(error, root);
    }
  };
}
