const THOUSANDS = /^[1-9]\d{0,2}([, ]\d{3})+$/;

/** A number as people type one: "1,000" is a thousand, and "0,5" a half. */
export function parseNumber(typed: string): number | undefined {
  const text = typed.trim();
  const plain = THOUSANDS.test(text) ? text.replace(/\D/g, "") : text.replace(",", ".");
  return /^\d*\.?\d+$/.test(plain) ? Number(plain) : undefined;
}
