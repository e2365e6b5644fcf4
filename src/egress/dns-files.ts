import { isIP } from "node:net";
import { withoutFinalDot } from "./addresses.js";

export interface SearchRules {
  domains: string[];
  /** A name with at least this many dots is never completed. */
  ndots: number;
}

function wordsByLine(text: string): string[][] {
  return text.split("\n").map((line) =>
    line
      .replace(/[#;].*/, "")
      .trim()
      .split(/\s+/),
  );
}

/** The addresses of each name in a hosts file. */
export function parseHosts(text: string): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const [address = "", ...names] of wordsByLine(text.toLowerCase())) {
    if (isIP(address) === 0) continue;
    for (const name of names.map(withoutFinalDot)) {
      hosts.set(name, [...(hosts.get(name) ?? []), address]);
    }
  }
  return hosts;
}

/** The search list in a resolv.conf, which Node's DNS client does not apply. */
export function parseSearchRules(text: string): SearchRules {
  const rules: SearchRules = { domains: [], ndots: 1 };
  for (const [keyword, ...values] of wordsByLine(text)) {
    if (keyword === "search" || keyword === "domain") {
      rules.domains = values.map(withoutFinalDot).filter((domain) => domain !== "");
    } else if (keyword === "options") {
      rules.ndots = Number(/\bndots:(\d+)/.exec(values.join(" "))?.[1] ?? rules.ndots);
    }
  }
  return rules;
}

/** A dotted name goes first as it stands: most are public, and Kubernetes sets `ndots` to 5. */
export function namesToTry(name: string, { domains, ndots }: SearchRules): string[] {
  const dots = name.split(".").length - 1;
  if (name.endsWith(".") || dots >= ndots) return [name];
  const completed = domains.map((domain) => `${name}.${domain}`);
  return dots === 0 ? [...completed, name] : [name, ...completed];
}
