import type { Tone } from "../ui/tone.js";

export interface Point<Row> {
  key: string;
  label: string;
  /** A shorter label, for the axis. */
  tick: string;
  row: Row;
}

export interface Series<Row> {
  name: string;
  tone: Tone;
  /** Null leaves a gap. */
  valueIn(row: Row): number | null;
}

/** A round number at or above the highest value, whose half is whole and round too. */
export function roundTop(highest: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  const steps = unit === 1 ? [2, 4, 6, 8] : [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8];
  return (steps.find((step) => step * unit >= highest) ?? 10) * unit;
}
