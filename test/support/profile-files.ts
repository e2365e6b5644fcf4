import { readFileSync } from "node:fs";
import { temporaryFile } from "./folders.js";

export const STRIPE_FILE = "examples/profiles/stripe.json";
export const GITHUB_FILE = "examples/profiles/github.json";

/** The Stripe example, with each dotted path set to its value. Undefined removes a field. */
export function stripeWith(changes: Record<string, unknown> = {}) {
  const profile = JSON.parse(readFileSync(STRIPE_FILE, "utf8"));
  for (const [path, value] of Object.entries(changes)) {
    const names = path.split(".");
    const last = names.pop() as string;
    names.reduce((part, name) => part[name], profile)[last] = value;
  }
  return JSON.parse(JSON.stringify(profile));
}

export function profileFile(content: object | string) {
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  return temporaryFile(isRaw ? content : JSON.stringify(content), "own profile.json");
}
