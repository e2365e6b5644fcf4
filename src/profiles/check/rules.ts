import { refuse } from "./invalid-profile.js";

/** Checks one JSON value. `expected` completes "FIELD must be …". */
export interface Rule {
  readonly expected: string;
  readonly isOptional?: boolean;
  check(value: unknown, field: string): void;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function rule(expected: string, holds: (value: unknown) => boolean): Rule {
  return {
    expected,
    check: (value, field) => holds(value) || refuse(field, `must be ${expected}.`),
  };
}

export const FLAG = rule("true or false, without quotes", (value) => typeof value === "boolean");
export const ANY_OBJECT = rule("a JSON object", isObject);

export function text(pattern: RegExp, expected: string): Rule {
  return rule(expected, (value) => typeof value === "string" && pattern.test(value));
}

export function oneOf(...words: string[]): Rule {
  return rule(`one of ${words.join(", ")}`, (value) => words.includes(value as string));
}

export function seconds(least: number, most: number): Rule {
  const fits = (value: unknown): boolean =>
    typeof value === "number" && value >= least && value <= most;
  return rule(`a number of seconds from ${least} to ${most}, without quotes`, fits);
}

export function wholeNumber(least: number, most: number): Rule {
  const fits = (value: unknown): boolean => Number(value) >= least && Number(value) <= most;
  return rule(
    `a whole number from ${least} to ${most}, without quotes`,
    (value) => Number.isInteger(value) && fits(value),
  );
}

export function optional(inner: Rule): Rule {
  return { ...inner, isOptional: true };
}

export function orNull(inner: Rule, meaning: string): Rule {
  return {
    expected: `${inner.expected}, or null for ${meaning}`,
    check: (value, field) => value === null || inner.check(value, field),
  };
}

export function listOf(item: Rule, least: number, most: number): Rule {
  const expected = `a list of ${least} to ${most} items, each ${item.expected}`;
  return {
    expected,
    check(value, field) {
      if (!Array.isArray(value) || value.length < least || value.length > most) {
        refuse(field, `must be ${expected}.`);
      }
      for (const [index, each] of value.entries()) item.check(each, `${field}[${index}]`);
    },
  };
}

const bare = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, "");

/** An object with these members and no others. */
export function members(rules: Record<string, Rule>): Rule {
  const known = Object.keys(rules);
  const expected = `an object with ${known.filter((name) => !rules[name]?.isOptional).join(", ") || `any of ${known.join(", ")}`}`;
  return {
    expected,
    check(value, field) {
      if (!isObject(value)) refuse(field, `must be ${expected}.`);
      const at = (name: string): string => (field ? `${field}.${name}` : name);
      for (const name of Object.keys(value).filter((name) => !known.includes(name))) {
        const meant = known.find((each) => bare(each) === bare(name));
        const remedy = meant ? `Write it as ${meant}.` : `The known ones are: ${known.join(", ")}.`;
        refuse(at(name), `is not a known field. ${remedy}`);
      }
      for (const [name, member] of Object.entries(rules)) {
        if (value[name] !== undefined) member.check(value[name], at(name));
        else if (!member.isOptional)
          refuse(at(name), `is required, and must be ${member.expected}.`);
      }
    },
  };
}
