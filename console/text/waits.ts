const UNITS: Record<string, number> = { d: 86_400, h: 3600, m: 60, s: 1 };
const WAIT =
  /(\d*\.?\d+)\s*(?:(d)(?:ays?)?|(h)(?:ours?|rs?)?|(m)(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)?(?=[\s,;]|$)/gi;

/** Seconds as "5s, 5m, 2h", with nothing rounded away. */
export function formatWaits(waits: readonly number[]): string {
  const exact = (seconds: number): string => {
    const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds % size === 0) ?? ["s", 1];
    return `${seconds / size}${unit}`;
  };
  return waits.map(exact).join(", ");
}

/** The seconds in a text such as "30, 5 min, 2h", or undefined if it is something else. */
export function parseWaits(text: string): number[] | undefined {
  if (/[^\s,;]/.test(text.replace(WAIT, ""))) return undefined;
  return [...text.matchAll(WAIT)].map(
    ([, amount, days, hours, minutes]) =>
      Number(amount) * (UNITS[(days ?? hours ?? minutes ?? "s").toLowerCase()] ?? 1),
  );
}
