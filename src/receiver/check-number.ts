/** Gives back an option's value, or throws if it is not a number in its range. */
export function checkNumber(name: string, value: number, min: number, max: number): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  throw new RangeError(`${name} must be a number from ${min} to ${max}.`);
}
