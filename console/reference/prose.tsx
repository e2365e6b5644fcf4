import type { ReactNode } from "react";

/** A description from the API, whose only markup is `code` in backticks. */
export function Prose({ text }: { text: string }): ReactNode {
  return text
    .split("`")
    .map((run, index) => (index % 2 === 1 ? <code key={index}>{run}</code> : run));
}
