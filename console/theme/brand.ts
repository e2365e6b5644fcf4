import { inkOn, standingOut } from "./colour.js";

export const DEFAULT_COLOUR = "#4f46e5";

/** Of each theme's backgrounds, the one on which text is hardest to read. */
const HARDEST_BACKGROUNDS = { light: "#e6e8ee", dark: "#2b2f3b" };
const TEXT_CONTRAST = 4.6;
const FILL_CONTRAST = 1.2;

/** CSS variables that keep the platform's colour where they can, and are readable with any. */
export function accentVariables(colour: string): Record<string, string> {
  return Object.fromEntries(
    Object.entries(HARDEST_BACKGROUNDS).flatMap(([theme, background]) => {
      const fill = standingOut(colour, background, FILL_CONTRAST);
      return [
        [`--accent-${theme}`, fill],
        [`--on-accent-${theme}`, inkOn(fill)],
        [`--accent-text-${theme}`, standingOut(colour, background, TEXT_CONTRAST)],
      ];
    }),
  );
}
