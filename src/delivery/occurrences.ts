const PROBE_LENGTH = 8;

/**
 * Where a needle starts in a text, overlaps included, in linear time (Knuth-Morris-Pratt).
 * `indexOf` alone is quadratic on repetitive input, and a tenant chooses both strings.
 */
export function occurrences(text: string, needle: string): number[] {
  const first = text.indexOf(needle.slice(0, PROBE_LENGTH));
  if (first === -1) return [];
  const borders = new Uint32Array(needle.length);
  const extend = (matched: number, unit: number): number => {
    let length = matched;
    while (length > 0 && needle.charCodeAt(length) !== unit) length = borders[length - 1] ?? 0;
    return needle.charCodeAt(length) === unit ? length + 1 : 0;
  };
  for (let index = 1, matched = 0; index < needle.length; index++) {
    matched = extend(matched, needle.charCodeAt(index));
    borders[index] = matched;
  }
  const starts: number[] = [];
  for (let index = first, matched = 0; index < text.length; index++) {
    matched = extend(matched, text.charCodeAt(index));
    if (matched === needle.length) starts.push(index + 1 - matched);
  }
  return starts;
}
