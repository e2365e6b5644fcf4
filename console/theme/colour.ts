export const WHITE = "#ffffff";
export const BLACK = "#000000";

const STEPS = 50;

function channels(colour: string): number[] {
  return [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
}

function luminance(colour: string): number {
  const [red = 0, green = 0, blue = 0] = channels(colour)
    .map((channel) => channel / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The WCAG contrast ratio of two `#rrggbb` colours, from 1 to 21. */
export function contrast(one: string, other: string): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function mix(colour: string, other: string, share: number): string {
  const target = channels(other);
  const mixed = channels(colour).map((from, index) => from + ((target[index] ?? 0) - from) * share);
  return `#${mixed.map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("")}`;
}

/** Black or white, whichever reads better. One of them always passes 4.5. */
export function inkOn(background: string): string {
  return contrast(WHITE, background) >= contrast(BLACK, background) ? WHITE : BLACK;
}

/** The colour, darkened or lightened just enough to stand out from the background by `ratio`. */
export function standingOut(colour: string, background: string, ratio: number): string {
  const ink = inkOn(background);
  const shades = Array.from({ length: STEPS }, (_, step) => mix(colour, ink, step / STEPS));
  return shades.find((shade) => contrast(shade, background) >= ratio) ?? ink;
}
