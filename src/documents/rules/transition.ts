import { Refusal } from "../../base/refusal.js";

/** What a report makes of a state. The rules never change the state that they are given. */
export interface Transition<State, Event> {
  readonly state: State;
  /** False if the report was behind. */
  readonly applied: boolean;
  readonly events: readonly Event[];
}

export function behind<State>(state: State): Transition<State, never> {
  return { state, applied: false, events: [] };
}

export function contradiction(code: string, message: string): Refusal {
  return new Refusal(409, code, message);
}

/** A member that a report leaves out keeps its value. */
export function withReported<Members extends object>(
  current: Members,
  report: { readonly [Name in keyof Members]?: Members[Name] | undefined },
): Members {
  const merged = { ...current };
  for (const name in current) {
    const value = report[name];
    if (value !== undefined) merged[name] = value;
  }
  return merged;
}
