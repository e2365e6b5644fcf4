import {
  Conflict,
  type Database,
  type Query,
  type QueryStep,
  type Step,
  type Value,
} from "./database.js";

function isQuery(part: Value | Query): part is Query {
  return typeof part === "object" && part !== null && "text" in part;
}

/** Builds a query. A value becomes a parameter, never SQL text; a query is spliced in. */
export function sql(texts: TemplateStringsArray, ...parts: (Value | Query)[]): Query {
  let text = texts[0] ?? "";
  const values: Value[] = [];
  parts.forEach((part, index) => {
    if (isQuery(part)) values.push(...part.values);
    else values.push(part);
    text += (isQuery(part) ? part.text : "?") + texts[index + 1];
  });
  return { text, values };
}

/** `AND` and the condition, or nothing if there is no value to compare with. */
export function and<Given>(value: Given | undefined, condition: (value: Given) => Query): Query {
  return value === undefined ? sql`` : sql`AND ${condition(value)}`;
}

/** For `IN (...)`. There must be at least one value. */
export function list(values: readonly Value[]): Query {
  return { text: values.map(() => "?").join(), values };
}

export function required(query: Query): QueryStep {
  return { ...query, required: true };
}

/** Runs an action that reads and then commits, again and again until nobody got in between. */
export async function untilNoConflict<Result>(action: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
    }
  }
}

/** Takes a step, past any conflict, for as long as it gives that there may be more to do. */
export async function whileMore(step: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
  let hasMore = true;
  while (hasMore && !signal.aborted) hasMore = await untilNoConflict(step);
}

/** Commits steps that each delete a few rows, again and again until none of them finds any. */
export async function untilNoneLeft(
  database: Database,
  steps: readonly Step[],
  signal: AbortSignal | undefined,
): Promise<void> {
  while (!signal?.aborted) {
    const results = await database.commit(steps);
    if (results.every(({ count }) => count === 0)) return;
  }
}
