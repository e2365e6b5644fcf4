import type { ErrorObject } from "ajv";

const MAX_SHOWN = 300;

/** Where a value breaks a schema. It never quotes the value. */
export interface Fault {
  /** Such as `data.lines[0].total`. */
  readonly field: string;
  /** Completes "FIELD …". */
  readonly problem: string;
}

export function memberOf(field: string, name: string): string {
  return /^\d+$/.test(name) ? `${field}[${name}]` : `${field}.${name}`;
}

/** A name comes from the publisher, so it may be long, or hold what a database's text cannot. */
function shown(text: string): string {
  return text.slice(0, MAX_SHOWN).replace(/[\p{Control}\p{Surrogate}]/gu, "\ufffd");
}

function describe({
  keyword,
  params,
  message = "is wrong",
}: ErrorObject): [string | undefined, string] {
  if (keyword === "required") return [params.missingProperty, "is required"];
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  if (extra !== undefined) return [extra, "is not allowed"];
  if (keyword === "const") return [undefined, `must be ${JSON.stringify(params.allowedValue)}`];
  if (keyword === "enum")
    return [undefined, `must be one of ${JSON.stringify(params.allowedValues).slice(1, -1)}`];
  return [undefined, keyword === "false schema" ? "is not allowed" : message];
}

/** Where several alternatives fail, the one that got deepest is most likely the one that was meant. */
export function faultOf(errors: readonly ErrorObject[], root: string): Fault {
  const faults = errors.map((error) => {
    const [member, problem] = describe(error);
    const steps = error.instancePath.split("/").slice(1);
    const names = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    return { names: member === undefined ? names : [...names, member], problem };
  });
  const { names, problem } = faults.reduce((best, next) =>
    next.names.length > best.names.length ? next : best,
  );
  return { field: shown(names.reduce(memberOf, root)), problem: shown(problem) };
}
